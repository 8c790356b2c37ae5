"""pb:data beside extruct, and the pages on which pb:state finds data."""
