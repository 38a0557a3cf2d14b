import django.db.models.deletion
from django.db import migrations, models

import characters.models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0006_players_save"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="portrait",
            field=models.CharField(blank=True, default="", editable=False, max_length=16),
        ),
        migrations.CreateModel(
            name="Portrait",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=characters.models.new_key, max_length=16)),
                ("picture", models.BinaryField()),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="portraits", to="characters.campaign"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("campaign", "key"), name="one_portrait_for_each_key")],
            },
        ),
    ]
