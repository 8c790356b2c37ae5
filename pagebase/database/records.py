from pagebase.database.base import Base


class Records(Base):
    pass
