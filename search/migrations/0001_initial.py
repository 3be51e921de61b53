import accounts.models.tenant
import django.contrib.postgres.fields
import django.contrib.postgres.search
import django.db.models.deletion
import django.db.models.functions.datetime
import django.utils.timezone
import search.models.index
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Collection',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('description', models.TextField(blank=True)),
                ('ingested_from', models.TextField(blank=True)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Audience',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('restriction', models.CharField(blank=True, max_length=64)),
                ('everyone', models.BooleanField(default=False)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
                ('collection', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='audiences', to='search.collection')),
            ],
        ),
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('external_id', models.CharField(max_length=500, null=True)),
                ('ingested_from', models.TextField(blank=True)),
                ('title', models.CharField(max_length=500)),
                ('file_type', models.CharField(max_length=20)),
                ('metadata', models.JSONField(default=dict)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('processing', 'Processing'), ('ready', 'Ready'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('newest_number', models.PositiveIntegerField(default=0)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('trashed_at', models.DateTimeField(null=True)),
                ('audience', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='NO ACTION', related_name='documents', to='search.audience')),
                ('collection', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='documents', to='search.collection')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Index',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('is_live', models.BooleanField(default=False)),
                ('language', models.CharField(max_length=10)),
                ('chunk_tokens', models.PositiveIntegerField()),
                ('embedder', models.JSONField()),
                ('reranker', models.JSONField()),
                ('sparse', models.JSONField(null=True)),
                ('ranking', models.JSONField()),
                ('ranking_by_kind', models.JSONField(default=dict)),
                ('earlier_ranking', models.JSONField(null=True)),
                ('chunks_numbered', models.PositiveIntegerField(default=0)),
                ('partition_id', models.UUIDField(null=True)),
                ('vectors_at_training', models.PositiveIntegerField(default=0)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Manager',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('collection', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='managers', to='search.collection')),
                ('group', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.group')),
                ('member', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.member')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Partition',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('cells', models.BinaryField()),
                ('index', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.index')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Posting',
            fields=[
                ('pk', models.CompositePrimaryKey('index', 'term', 'tier', 'audience', 'block', blank=True, editable=False, primary_key=True, serialize=False)),
                ('audience', models.BigIntegerField()),
                ('block', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('tier', models.PositiveSmallIntegerField()),
                ('term', models.TextField(db_collation='C')),
                ('entries', django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                ('index', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.index')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='QuestionSet',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('name', models.CharField(max_length=200)),
                ('questions', models.JSONField()),
                ('member', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.member')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Evaluation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('processing', 'Processing'), ('ready', 'Ready'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('leased_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('report', models.JSONField(null=True)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
                ('question_set', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='evaluations', to='search.questionset')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Reader',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('audience', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='readers', to='search.audience')),
                ('group', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.group')),
                ('member', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.member')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Sketch',
            fields=[
                ('pk', models.CompositePrimaryKey('index', 'cell', 'audience', blank=True, editable=False, primary_key=True, serialize=False)),
                ('audience', models.BigIntegerField()),
                ('cell', models.PositiveIntegerField()),
                ('numbers', django.contrib.postgres.fields.ArrayField(base_field=models.IntegerField(), size=None)),
                ('signs', django.contrib.postgres.fields.ArrayField(base_field=search.models.index.BitsField(), size=None)),
                ('index', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.index')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Source',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('kind', models.CharField(choices=[('folder', 'A folder on the server'), ('bucket', 'An S3-compatible bucket'), ('site', 'A website or sitemap')], max_length=10)),
                ('location', models.CharField(max_length=1000)),
                ('region', models.CharField(blank=True, max_length=50)),
                ('access_key', models.CharField(blank=True, max_length=200)),
                ('sealed_secret', models.TextField(blank=True)),
                ('every_minutes', models.PositiveIntegerField(default=60)),
                ('due_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('leased_until', models.DateTimeField(default=django.utils.timezone.now)),
                ('synced_at', models.DateTimeField(null=True)),
                ('outcome', models.TextField(blank=True)),
                ('faults', models.JSONField(default=list)),
                ('collection', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='sources', to='search.collection')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SourceItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('stamp', models.TextField()),
                ('digest', models.CharField(max_length=64)),
                ('is_gone', models.BooleanField(default=False)),
                ('document', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='SET NULL', related_name='+', to='search.document')),
                ('source', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='items', to='search.source')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Tally',
            fields=[
                ('pk', models.CompositePrimaryKey('index', 'audience', blank=True, editable=False, primary_key=True, serialize=False)),
                ('chunks', models.PositiveIntegerField()),
                ('length', models.PositiveBigIntegerField()),
                ('audience', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.audience')),
                ('index', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.index')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Version',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('number', models.PositiveIntegerField()),
                ('title', models.CharField(blank=True, max_length=500)),
                ('filename', models.CharField(blank=True, max_length=500)),
                ('file', models.CharField(blank=True, max_length=200)),
                ('file_type', models.CharField(max_length=20)),
                ('size', models.PositiveBigIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('status', models.CharField(choices=[('queued', 'Queued'), ('processing', 'Processing'), ('ready', 'Ready'), ('failed', 'Failed')], default='queued', max_length=10)),
                ('error', models.TextField(blank=True)),
                ('report', models.JSONField(default=dict)),
                ('author', accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='SET NULL', related_name='+', to='accounts.member')),
                ('document', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='versions', to='search.document')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('stage', models.CharField(choices=[('read', 'Read'), ('embed', 'Embed')], default='read', max_length=10)),
                ('priority', models.SmallIntegerField(choices=[(0, 'Upload'), (1, 'Bulk'), (2, 'Rebuild')])),
                ('cost', models.FloatField()),
                ('embedded_to', models.BigIntegerField(default=0)),
                ('attempts', models.SmallIntegerField(default=0)),
                ('due_at', models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ('lease', models.UUIDField(null=True)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
                ('version', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='jobs', to='search.version')),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='live_version',
            field=accounts.models.tenant.TenantKey(db_constraint=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='SET NULL', related_name='+', to='search.version'),
        ),
        migrations.CreateModel(
            name='Chunk',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('page', models.PositiveIntegerField(null=True)),
                ('start', models.PositiveIntegerField()),
                ('end', models.PositiveIntegerField()),
                ('length', models.PositiveIntegerField()),
                ('digest', models.UUIDField()),
                ('embedding', search.models.index.HalfVectorField(null=True)),
                ('lexemes', django.contrib.postgres.search.SearchVectorField()),
                ('expansion', django.contrib.postgres.search.SearchVectorField(null=True)),
                ('heading', models.TextField()),
                ('table_header', models.TextField()),
                ('text', models.TextField()),
                ('audience', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, orphans='NO ACTION', related_name='+', to='search.audience')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
                ('document', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.document')),
                ('index', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.index')),
                ('version', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.version')),
            ],
        ),
        migrations.CreateModel(
            name='VersionText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('blocks', models.JSONField(null=True)),
                ('version', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='search.version')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.AddIndex(
            model_name='audience',
            index=models.Index(condition=models.Q(('everyone', True)), fields=['workspace'], name='open_audiences'),
        ),
        migrations.AddConstraint(
            model_name='audience',
            constraint=models.UniqueConstraint(fields=('collection', 'restriction'), name='one_audience'),
        ),
        migrations.AddConstraint(
            model_name='index',
            constraint=models.UniqueConstraint(condition=models.Q(('is_live', True)), fields=('workspace',), name='one_live_index'),
        ),
        migrations.AddConstraint(
            model_name='manager',
            constraint=models.CheckConstraint(condition=models.Q(('member__isnull', True), ('group__isnull', True), _connector='XOR'), name='manager_is_member_or_group'),
        ),
        migrations.AddConstraint(
            model_name='reader',
            constraint=models.CheckConstraint(condition=models.Q(('member__isnull', True), ('group__isnull', True), _connector='XOR'), name='reader_is_member_or_group'),
        ),
        migrations.AddIndex(
            model_name='sketch',
            index=models.Index(fields=['audience', 'index'], name='sketches_by_audience'),
        ),
        migrations.AddConstraint(
            model_name='version',
            constraint=models.UniqueConstraint(fields=('document', 'number'), name='one_version'),
        ),
        migrations.AddIndex(
            model_name='job',
            index=models.Index(fields=['workspace', 'stage', 'priority', 'id'], name='job_queue'),
        ),
        migrations.AddConstraint(
            model_name='job',
            constraint=models.UniqueConstraint(fields=('version',), name='one_job'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(fields=['collection', '-updated_at'], name='documents_by_time'),
        ),
        migrations.AddIndex(
            model_name='document',
            index=models.Index(condition=models.Q(('trashed_at__isnull', False)), fields=['workspace', 'trashed_at'], name='trash'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(condition=models.Q(('trashed_at', None)), fields=('collection', 'external_id'), name='one_document_per_external_id'),
        ),
        migrations.AddIndex(
            model_name='chunk',
            index=models.Index(fields=['version', 'id'], name='chunks_in_order'),
        ),
        migrations.AddIndex(
            model_name='chunk',
            index=models.Index(fields=['audience', 'index'], name='chunks_by_audience'),
        ),
        migrations.AddIndex(
            model_name='chunk',
            index=models.Index(fields=['document'], include=('index', 'number', 'audience', 'workspace'), name='chunks_by_document'),
        ),
        migrations.AddConstraint(
            model_name='chunk',
            constraint=models.UniqueConstraint(fields=('index', 'number'), name='one_chunk'),
        ),
        migrations.AddConstraint(
            model_name='versiontext',
            constraint=models.UniqueConstraint(fields=('version',), name='one_text'),
        ),
    ]
