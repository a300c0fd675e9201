"""Books, handouts, decks and notebooks. They are made from the site's HTML, and so share its numbering."""
