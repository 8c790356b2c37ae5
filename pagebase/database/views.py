from pagebase.database.base import Base


class Views(Base):
    pass
