from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0008_gms"),
    ]

    operations = [
        migrations.AlterField(
            model_name="character",
            name="starts",
            field=models.CharField(
                blank=True,
                choices=[
                    ("table", "At the table"),
                    ("hidden", "At the table, hidden from players"),
                    ("reserve", "In reserve, until added to a fight"),
                ],
                default="table",
                help_text="Until you move, hide or reveal it at the table.",
                max_length=10,
            ),
        ),
    ]
