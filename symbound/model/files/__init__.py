"""Read tables from text files and workbooks, as people save them."""
