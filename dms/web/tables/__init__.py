from dms.web.tables.columns import Column
from dms.web.tables.table import Table
from dms.web.tables.views import list_view

__all__ = ["Column", "Table", "list_view"]
