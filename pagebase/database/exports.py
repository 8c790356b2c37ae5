from pagebase.database.base import Base


class Exports(Base):
    pass
