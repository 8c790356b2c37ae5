from pagebase.database.base import Base


class Articles(Base):
    pass
