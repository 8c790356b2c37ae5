"""Signing in and out."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from pagebase.rows import formats
from pagebase.store.catalog import users
from pagebase.web.access import sign_out_key
from pagebase.web.api import Body
from pagebase.web.workbench import Reader, Served, Token

router = APIRouter(prefix="/session", tags=["session"])


class Credentials(Body):
    name: str = Field(max_length=200)
    password: str = Field(max_length=users.LONGEST_PASSWORD)


class SignedIn(BaseModel):
    token: str = Field(description="Send it as `Authorization: Bearer TOKEN`.")


class Session(BaseModel):
    name: str | None = Field(description="Null for the token that `pagebase serve` printed.")
    role: str
    database: str
    time_limit: float = Field(description="In seconds.")
    formats: list[str]
    sign_out_key: str = Field(description="For /session/end.")


class Ending(Body):
    key: str


class Ways(BaseModel):
    has_accounts: bool


@router.post("")
async def sign_in(credentials: Credentials, workbench: Served, request: Request) -> SignedIn:
    """Trades a name and a password for a token."""
    address = request.client.host if request.client else ""
    token = await workbench.gate.sign_in(credentials.name, credentials.password, address)
    return SignedIn(token=token)


@router.get("")
async def get_session(caller: Reader, token: Token) -> Session:
    """Who the token stands for, and what the server offers."""
    return Session(
        name=caller.user.name or None,
        role=caller.user.role,
        database=caller.workbench.database.path.name,
        time_limit=caller.workbench.settings.timeout,
        formats=list(formats.FORMATS),
        sign_out_key=sign_out_key(token),
    )


@router.delete("", status_code=204)
async def sign_out(workbench: Served, token: Token) -> None:
    """Ends an account's token."""
    workbench.gate.sign_out(token)


@router.post("/end", status_code=204)
async def sign_out_by_key(workbench: Served, ending: Ending) -> None:
    """Ends an account's token without sending it, as a browser does that signed out offline."""
    workbench.gate.sign_out_by_key(ending.key)


@router.get("/ways")
def get_ways_to_sign_in(workbench: Served) -> Ways:
    """Whether there is any account to sign in to."""
    return Ways(has_accounts=bool(len(workbench.database.user_list())))
