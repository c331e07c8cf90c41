"""The furniture of this series. It is no part of the asrun package."""
