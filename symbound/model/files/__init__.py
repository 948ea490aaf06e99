"""Tables as people save them: text files and workbooks."""
