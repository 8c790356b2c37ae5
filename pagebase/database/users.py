"""The methods that keep the accounts of the workbench."""

from pagebase.database.base import Base
from pagebase.rows.result import Result
from pagebase.store.catalog import users
from pagebase.store.catalog.users import User


class UserMethods(Base):
    def user_add(self, name: str, password: str, *, role: str = "reader") -> None:
        """A reader looks and queries. An editor also adds pages, and saves and corrects views."""
        users.add(self._store.catalog, name, password, role)

    def user_list(self) -> Result:
        """A row of name and role for each account."""
        accounts = users.listed(self._store.catalog)
        return Result([{"name": user.name, "role": user.role} for user in accounts])

    def user_remove(self, name: str) -> None:
        """Removes an account. A running server signs it out at once."""
        users.remove(self._store.catalog, name)

    def user_find(self, name: str) -> User | None:
        """The account of this name, in any letter case, if there is one."""
        return users.find(self._store.catalog, name)

    def user_verify(self, name: str, password: str) -> User | None:
        """The account, if this is its password. An unknown name takes as long as a known one."""
        return users.verify(self._store.catalog, name, password)
