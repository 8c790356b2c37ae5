"""Items as rows and columns, and the formats that write them."""
