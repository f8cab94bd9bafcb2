from dataclasses import dataclass

from spanmill.classical.settings import CrfsuiteSettings


@dataclass(frozen=True, kw_only=True)
class Settings(CrfsuiteSettings):
    """A linear-chain CRF (Lafferty et al. 2001) on word features, trained by CRFsuite's L-BFGS."""

    def __str__(self) -> str:
        return "CRFsuite on word, affix and shape features"
