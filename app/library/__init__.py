"""The music Segue knows: tables, importers, the starter library and the catalog built from them."""
