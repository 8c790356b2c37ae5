from pagebase.database.base import Base


class Learning(Base):
    pass
