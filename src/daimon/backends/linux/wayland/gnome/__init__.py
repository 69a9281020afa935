"""What only GNOME Shell knows, through an extension that ships here."""
