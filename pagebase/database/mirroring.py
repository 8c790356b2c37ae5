from pagebase.database.base import Base


class Mirroring(Base):
    pass
