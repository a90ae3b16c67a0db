import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.StringJoiner;
import java.util.concurrent.FutureTask;
import org.apache.hive.jdbc.HiveStatement;

/** Runs a statement through the Hive JDBC driver, and prints its log while it runs and then its rows. */
public class FollowLog {
    static final String SLOW_QUERY = "SELECT sum(id % 7) FROM range(5000000000)";

    public static void main(String[] args) throws Exception {
        if (args.length < 1 || args.length > 2) {
            System.err.println("Usage: FollowLog.java HOST:PORT [STATEMENT]");
            System.exit(1);
        }
        try (Connection connection = DriverManager.getConnection("jdbc:hive2://" + args[0]);
                HiveStatement statement = (HiveStatement) connection.createStatement()) {
            boolean hasRows = statement.executeAsync(args.length == 2 ? args[1] : SLOW_QUERY);

            // getUpdateCount is the driver's way to wait for the end, and throws if the statement fails.
            FutureTask<Integer> outcome = new FutureTask<>(statement::getUpdateCount);
            new Thread(outcome).start();
            while (!outcome.isDone()) {
                statement.getQueryLog().forEach(System.err::println);
                Thread.sleep(200);
            }
            // Once more: the log is complete by the time that the statement has ended.
            statement.getQueryLog(true, Integer.MAX_VALUE).forEach(System.err::println);
            outcome.get();

            if (hasRows) {
                print(statement.getResultSet());
            }
        }
    }

    static void print(ResultSet rows) throws SQLException {
        int columns = rows.getMetaData().getColumnCount();
        while (rows.next()) {
            StringJoiner line = new StringJoiner("\t");
            for (int column = 1; column <= columns; column++) {
                String value = rows.getString(column);
                line.add(value == null ? "NULL" : value);
            }
            System.out.println(line);
        }
    }
}
