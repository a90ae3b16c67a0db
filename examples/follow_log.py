"""Runs a statement through PyHive, and prints its log while it runs and then its rows.

Usage: follow_log.py HOST:PORT [STATEMENT]
"""

import sys
from contextlib import closing

from pyhive import hive
from TCLIService.ttypes import TOperationState

SLOW_QUERY = "SELECT sum(id % 7) FROM range(5000000000)"


def follow_log(address: str, statement: str = SLOW_QUERY) -> None:
    host, port = address.rsplit(":", 1)
    with closing(hive.connect(host, int(port))) as connection, connection.cursor() as cursor:
        cursor.execute(statement, async_=True)
        while True:
            # The server holds a poll until there is news, so the loop needs no sleep.
            status = cursor.poll()
            # After the poll: the log is complete by the time that a final state shows.
            for line in cursor.fetch_logs():
                print(line, file=sys.stderr)
            if status.operationState != TOperationState.RUNNING_STATE:
                break
        if status.operationState != TOperationState.FINISHED_STATE:
            sys.exit(status.errorMessage)
        if status.hasResultSet:
            for row in cursor:
                print(*("NULL" if value is None else value for value in row), sep="\t")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    follow_log(*sys.argv[1:])
