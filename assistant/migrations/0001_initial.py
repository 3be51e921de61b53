import accounts.models.tenant
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.serializers.json
import django.db.models.deletion
import django.utils.timezone
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Conversation',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('title', models.CharField(max_length=200)),
                ('collections', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None)),
                ('documents', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None)),
                ('updated_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('member', accounts.models.tenant.TenantKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='accounts.member')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='LanguageModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('url', models.CharField(blank=True, max_length=500)),
                ('model', models.CharField(blank=True, max_length=200)),
                ('sealed_key', models.TextField(blank=True)),
                ('context_tokens', models.PositiveIntegerField(default=4096)),
                ('monthly_tokens', models.PositiveBigIntegerField(null=True)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='TokenUse',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField()),
                ('tokens', models.PositiveBigIntegerField()),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Turn',
            fields=[
                ('id', models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('question', models.TextField()),
                ('mode', models.CharField(max_length=10)),
                ('answered', models.BooleanField()),
                ('notice', models.TextField(blank=True)),
                ('found', django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), default=list, size=None)),
                ('milliseconds', models.PositiveIntegerField()),
                ('feedback', models.CharField(blank=True, choices=[('up', 'Up'), ('down', 'Down')], max_length=4)),
                ('feedback_reason', models.TextField(blank=True)),
                ('conversation', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='turns', to='assistant.conversation')),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
            ],
        ),
        migrations.CreateModel(
            name='Answer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('documents', django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), size=None)),
                ('query', models.TextField()),
                ('text', models.TextField()),
                ('citations', models.JSONField(encoder=django.core.serializers.json.DjangoJSONEncoder)),
                ('unsupported', django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), size=None)),
                ('workspace', accounts.models.tenant.WorkspaceKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='accounts.workspace')),
                ('turn', accounts.models.tenant.TenantKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, orphans='CASCADE', related_name='+', to='assistant.turn')),
            ],
        ),
        migrations.AddIndex(
            model_name='conversation',
            index=models.Index(fields=['member', '-updated_at'], name='conversations_by_time'),
        ),
        migrations.AddConstraint(
            model_name='languagemodel',
            constraint=models.UniqueConstraint(fields=('workspace',), name='one_language_model'),
        ),
        migrations.AddConstraint(
            model_name='tokenuse',
            constraint=models.UniqueConstraint(fields=('workspace', 'day'), name='one_day_of_use'),
        ),
        migrations.AddIndex(
            model_name='turn',
            index=models.Index(fields=['workspace', '-created_at'], name='turns_by_time'),
        ),
        migrations.AddIndex(
            model_name='answer',
            index=django.contrib.postgres.indexes.GinIndex(fields=['documents'], name='answers_by_document'),
        ),
    ]
