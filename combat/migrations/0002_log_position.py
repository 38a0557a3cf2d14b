from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("combat", "0001_initial")]

    # Only the model's name changes. Its table keeps the name that it was released with.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Table", "LogPosition"),
                migrations.AlterModelTable("LogPosition", "combat_table"),
            ]
        )
    ]
