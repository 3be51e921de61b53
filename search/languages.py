"""The languages that a workspace can be in, and their words that carry no subject."""

# Those that Snowball stems, then those written without stems or without spaces.
LANGUAGES = {
    "ar": "Arabic",
    "ca": "Catalan",
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "el": "Greek",
    "en": "English",
    "es": "Spanish",
    "et": "Estonian",
    "eu": "Basque",
    "fa": "Persian",
    "fi": "Finnish",
    "fr": "French",
    "ga": "Irish",
    "hi": "Hindi",
    "hu": "Hungarian",
    "hy": "Armenian",
    "id": "Indonesian",
    "it": "Italian",
    "lt": "Lithuanian",
    "ne": "Nepali",
    "nl": "Dutch",
    "no": "Norwegian",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "ru": "Russian",
    "sr": "Serbian",
    "sv": "Swedish",
    "ta": "Tamil",
    "tr": "Turkish",
    "he": "Hebrew",
    "ja": "Japanese",
    "ko": "Korean",
    "th": "Thai",
    "uk": "Ukrainian",
    "vi": "Vietnamese",
    "zh": "Chinese",
}

# BM25 discounts common words by itself. The lists matter for the words of questions ("how",
# "which", "my"), which are rare in documents and would otherwise count for much.
STOP_WORDS = {
    "en": """a about after again all also am an and any are as at be because been before being
        between both but by can could did do does doing during each for from had has have having
        he her here him his how i if in into is it its me my no nor not of on or our out over she
        should so some such than that the their them then there these they this those through to
        under until up us very was we were what when where which while who whom whose why will
        with would you your""",
    "de": """aber als am an auch auf aus bei bin bis da das dass dem den der des die diese dieser
        dieses durch ein eine einem einen einer eines er es für hat hatte haben ich ihr ihre im in
        ist kann mein meine mich mir mit nach nicht oder sein seine sich sie sind so über um und
        vom von vor wann war waren warum was welche welchem welchen welcher welches wem wen wer
        werden wie wir wird wo wurde wurden zu zum zur""",
    "es": """a al como con cual cuales cuando cuantas cuanto cuantos de del donde el en es esta
        este fue ha la las lo los me mi no o para por puedo que quien se son su sus un una y""",
    "fr": """à au aux avec ce ces cette combien comment d dans de des du elle en est et il j je l la
        le les ma mes mon ne nous ou par pas pour pourquoi qu quand que quel quelle quelles quels
        qui quoi sa se ses son sont sur un une vous""",
    "it": """a al alla che chi come con cosa da dei del della di dove e gli ha i il in l la le lo
        mio non o per perché quale quali quando quanti quanto si sono su un una""",
    "nl": """aan als bij dat de die dit een en er heeft het hoe hoeveel ik in is kan met mijn naar
        niet of om op te van voor waar waarom wanneer was wat welke wie wordt zijn""",
    "pt": """a ao as com como da das de do dos e em eu foi meu minha na nas no nos o onde os ou para
        por quais qual quando quanto quantos que quem se seu sua um uma""",
    "ar": """أن أو أي أين إلى التي الذي على عن في كان كانت كم كيف لماذا ما ماذا متى مع من هذا هذه
        هل هو هي""",
}
