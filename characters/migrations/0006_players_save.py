from django.db import migrations, models


class Migration(migrations.Migration):
    """Campaigns that exist go on as they were. New ones have it on."""

    dependencies = [("characters", "0005_preparing")]

    operations = [
        migrations.AddField(
            "campaign", "players_save", models.BooleanField("Players roll their own saves", default=False)
        ),
        migrations.AlterField(
            "campaign", "players_save", models.BooleanField("Players roll their own saves", default=True)
        ),
    ]
