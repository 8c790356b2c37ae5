from pagebase.database.base import Base


class Serving(Base):
    pass
