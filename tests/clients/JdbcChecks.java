import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hive.jdbc.HiveStatement;

/**
 * Each public method without parameters is a check, which test_jdbc.py runs over each transport.
 *
 * <p>Reads "CHECK URL" lines, and answers each with that line and "passed", or a stack trace with form feeds
 * for its newlines. The arguments are the constants of statements.py.
 */
public class JdbcChecks {
    static String everyType;
    static String endless;
    static String failsWhileRunning;
    static Pattern liveProgress;

    final String url;
    final Connection connection;
    final HiveStatement statement;

    JdbcChecks(String url, Connection connection) throws SQLException {
        this.url = url;
        this.connection = connection;
        this.statement = (HiveStatement) connection.createStatement();
    }

    public static void main(String[] args) {
        everyType = args[0];
        endless = args[1];
        failsWhileRunning = args[2];
        liveProgress = Pattern.compile(args[3]);
        for (Scanner requests = new Scanner(System.in); requests.hasNext(); ) {
            String check = requests.next();
            String url = requests.next();
            System.out.println(check + " " + url + " " + verdict(check, url));
        }
    }

    static String verdict(String check, String url) {
        try (Connection connection = connect(url)) {
            JdbcChecks.class.getMethod(check).invoke(new JdbcChecks(url, connection));
            return "passed";
        } catch (Exception failure) {
            StringWriter trace = new StringWriter();
            Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
            cause.printStackTrace(new PrintWriter(trace));
            return trace.toString().replace('\n', '\f');
        }
    }

    public void everyTypeHasItsValueAndItsNull() throws SQLException {
        record Column(int type, Object value) {}
        List<Column> columns = List.of(
                new Column(Types.BOOLEAN, true),
                new Column(Types.TINYINT, Byte.MIN_VALUE),
                new Column(Types.SMALLINT, Short.MAX_VALUE),
                new Column(Types.INTEGER, Integer.MIN_VALUE),
                new Column(Types.BIGINT, Long.MAX_VALUE),
                new Column(Types.FLOAT, 1.1),
                new Column(Types.DOUBLE, -2.5e-10),
                new Column(Types.DECIMAL, new BigDecimal("-12345678901234567890.0123456789")),
                new Column(Types.VARCHAR, "é日😀"),
                new Column(Types.BINARY, new byte[] {0, -1, -128}),
                new Column(Types.DATE, Date.valueOf("2024-02-29")),
                new Column(Types.TIMESTAMP, Timestamp.valueOf("1969-12-31 23:59:59.123456")),
                new Column(Types.TIMESTAMP, Timestamp.valueOf("2024-01-02 03:04:05")),
                new Column(Types.OTHER, new HiveIntervalYearMonth(-14)),
                new Column(Types.OTHER, new HiveIntervalDayTime(1, 2, 3, 4, 500_000_000)),
                new Column(Types.ARRAY, "[1,null]"),
                new Column(Types.JAVA_OBJECT, "{\"1\":\"a\\\"b\"}"),
                new Column(Types.STRUCT, "{\"a\":1,\"B\":[\"x\"]}"),
                new Column(Types.NULL, null));
        ResultSet rows = statement.executeQuery(everyType);
        ResultSetMetaData described = rows.getMetaData();
        assertEqual(columns.size(), described.getColumnCount());
        int decimal = rows.findColumn("a_decimal");
        assertEqual(List.of(30, 10), List.of(described.getPrecision(decimal), described.getScale(decimal)));

        assertEqual(true, rows.next());
        for (int position = 1; position <= columns.size(); position++) {
            assertEqual(columns.get(position - 1).type(), described.getColumnType(position));
            assertEqual(columns.get(position - 1).value(), rows.getObject(position));
        }
        assertEqual(true, rows.next());
        for (int position = 1; position <= columns.size(); position++) {
            assertEqual(null, rows.getObject(position));
        }
        assertEqual(false, rows.next());
    }

    public void parametersArePastedInAsLiterals() throws SQLException {
        PreparedStatement prepared = connection.prepareStatement(
                "SELECT ?, ?, ? IS NULL, ? = 1e10, ? = 1.50, ? = DATE '2024-02-29', ? < current_timestamp()");
        prepared.setString(1, "it's \"quoted\"'; --");
        // The driver does not double a backslash, so its caller does.
        prepared.setString(2, "C:\\\\new");
        prepared.setNull(3, Types.INTEGER);
        prepared.setDouble(4, 1e10);
        prepared.setBigDecimal(5, new BigDecimal("1.5"));
        prepared.setDate(6, Date.valueOf("2024-02-29"));
        prepared.setTimestamp(7, Timestamp.valueOf("2024-01-02 03:04:05.5"));
        assertEqual(
                List.of("it's \"quoted\"'; --", "C:\\new", true, true, true, true, true),
                onlyRow(prepared.executeQuery()));
    }

    public void aResultComesInPagesAndCanBeRewound() throws SQLException {
        Statement scrolling = connection.createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY);
        scrolling.setFetchSize(37);
        ResultSet rows = scrolling.executeQuery("SELECT id FROM range(200) ORDER BY id");
        List<Long> expected = LongStream.range(0, 200).boxed().toList();
        assertEqual(expected, column(rows, "id"));
        rows.beforeFirst();
        assertEqual(expected, column(rows, "id"));
    }

    public void maxRowsLeavesAResultThatNeverEnds() throws SQLException {
        statement.setMaxRows(5);
        assertEqual(5, column(statement.executeQuery("SELECT id FROM range(100000000000000)"), "id").size());
        assertEqual(List.of(1), onlyRow(statement.executeQuery("SELECT 1")));
    }

    public void aStatementSaysWhetherItHasRows() throws SQLException {
        assertEqual(false, statement.execute("CREATE TEMPORARY VIEW one AS SELECT 1"));
        assertEqual(0, statement.executeUpdate("DROP VIEW one"));
        assertEqual(true, statement.execute("SHOW DATABASES"));
    }

    public void aWriteGivesItsRowCount() throws SQLException {
        statement.execute("CREATE DATABASE counted");
        try {
            assertEqual(90, statement.executeUpdate("CREATE TABLE counted.t PARTITIONED BY (month) AS TABLE sales"));
            assertEqual(0, statement.executeUpdate("INSERT INTO counted.t SELECT * FROM sales WHERE false"));
            PreparedStatement overwrite =
                    connection.prepareStatement("INSERT OVERWRITE counted.t SELECT * FROM counted.t WHERE month = ?");
            overwrite.setString(1, "2026-07");
            // The driver's own executeUpdate gives 0 for every prepared statement.
            assertEqual(false, overwrite.execute());
            assertEqual(30, overwrite.getUpdateCount());
            assertEqual(List.of(30L), onlyRow(statement.executeQuery("SELECT count(*) FROM counted.t")));
        } finally {
            statement.execute("DROP DATABASE counted CASCADE");
        }
    }

    public void errorsCarryTheirSqlState() throws SQLException {
        assertEqual("42601", failure(() -> statement.execute("SELEC 1")).getSQLState());
        assertEqual("42S02", failure(() -> statement.execute("SELECT * FROM nowhere")).getSQLState());
        SQLException whileRunning = failure(() -> statement.execute(failsWhileRunning));
        assertEqual("22012", whileRunning.getSQLState());
        assertContains(String.join("\n", statement.getQueryLog()), whileRunning.getMessage());
        assertEqual(List.of(1), onlyRow(statement.executeQuery("SELECT 1")));
    }

    public void theLogIsReadOnceOrFromItsStart() throws SQLException {
        statement.execute("SELECT count(*) FROM sales");
        List<String> log = statement.getQueryLog();
        assertContains(log.get(log.size() - 1), "Finished in");
        assertEqual(List.of(), statement.getQueryLog());
        assertEqual(log.subList(0, 2), statement.getQueryLog(false, 2));
    }

    public void aRunningQueryHasALogAndCanBeCanceled() throws Exception {
        statement.executeAsync(endless);
        FutureTask<SQLException> outcome = new FutureTask<>(() -> failure(statement::getUpdateCount));
        new Thread(outcome).start();
        while (!outcome.isDone() && statement.getQueryLog().stream().noneMatch(liveProgress.asPredicate())) {
            Thread.sleep(50);
        }
        statement.cancel();
        assertEqual("01000", outcome.get().getSQLState());
        assertEqual(List.of(1), onlyRow(statement.executeQuery("SELECT 1")));
    }

    public void aQueryTimesOut() throws SQLException {
        statement.setQueryTimeout(1);
        assertEqual(SQLTimeoutException.class, failure(() -> statement.execute(endless)).getClass());
    }

    public void theUrlSetsUpTheSession() throws SQLException {
        try (Connection configured = connect(url + "?spark.sql.session.timeZone=Asia/Tokyo#who=ben")) {
            String sql = "SELECT current_user(), current_timezone(), '${who}'";
            assertEqual(List.of("ana", "Asia/Tokyo", "ben"), onlyRow(configured.createStatement().executeQuery(sql)));
        }
        assertContains(failure(() -> connect(url.replace("/default", "/nowhere"))).getMessage(), "SCHEMA_NOT_FOUND");
    }

    public void aPoolCanCheckAndResetTheConnection() throws SQLException {
        assertEqual(true, connection.isValid(0));
        connection.setSchema("default");
        assertEqual("default", connection.getSchema());
        assertEqual("42704", failure(() -> statement.execute("USE nowhere")).getSQLState());
    }

    public void metadataDescribesTheServer() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        assertEqual("Tailgate", metadata.getDatabaseProductName());
        String version = metadata.getDatabaseMajorVersion() + "." + metadata.getDatabaseMinorVersion() + ".";
        assertContains(metadata.getDatabaseProductVersion(), version);
        assertEqual(List.of("spark_catalog"), column(metadata.getCatalogs(), "TABLE_CAT"));
        assertEqual(List.of("TABLE", "VIEW"), column(metadata.getTableTypes(), "TABLE_TYPE"));
        assertContains(column(metadata.getTypeInfo(), "TYPE_NAME").toString(), "DECIMAL");
        assertEqual(List.of("array_contains"), column(metadata.getFunctions("", "", "array_cont%"), "FUNCTION_NAME"));
    }

    public void metadataDescribesTheTables() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        statement.execute("CREATE TEMPORARY VIEW prices AS SELECT 1.50 AS price");
        assertEqual(List.of("default"), column(metadata.getSchemas(), "TABLE_SCHEM"));
        assertEqual(List.of("sales", "stores"), column(metadata.getTables("", "default", "s%", null), "TABLE_NAME"));
        assertEqual(List.of("prices"), column(metadata.getTables("", "%", "%", new String[] {"VIEW"}), "TABLE_NAME"));
        assertEqual(
                List.of(Types.BIGINT, Types.VARCHAR, Types.VARCHAR, Types.BIGINT),
                column(metadata.getColumns("", "default", "products", "%"), "DATA_TYPE"));
        assertEqual(List.of(2), column(metadata.getColumns("", null, "prices", "price"), "DECIMAL_DIGITS"));
        assertEqual(List.of(), column(metadata.getPrimaryKeys("", "default", "sales"), "COLUMN_NAME"));
        assertEqual(List.of(), column(metadata.getCrossReference("", "default", "stores", "", "", "sales"), "FK_NAME"));
    }

    static Connection connect(String url) throws SQLException {
        return DriverManager.getConnection(url, "ana", "unchecked");
    }

    static List<Object> column(ResultSet rows, String name) throws SQLException {
        int position = rows.findColumn(name);
        List<Object> values = new ArrayList<>();
        while (rows.next()) {
            values.add(rows.getObject(position));
        }
        return values;
    }

    static List<Object> onlyRow(ResultSet rows) throws SQLException {
        assertEqual(true, rows.next());
        List<Object> values = new ArrayList<>();
        for (int position = 1; position <= rows.getMetaData().getColumnCount(); position++) {
            values.add(rows.getObject(position));
        }
        assertEqual(false, rows.next());
        return values;
    }

    static SQLException failure(Callable<?> call) {
        try {
            throw new AssertionError("expected an SQLException, but got " + call.call());
        } catch (SQLException expected) {
            return expected;
        } catch (Exception other) {
            throw new AssertionError("expected an SQLException", other);
        }
    }

    static void assertEqual(Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError("[expected, actual] = " + Arrays.deepToString(new Object[] {expected, actual}));
        }
    }

    static void assertContains(String text, String part) {
        if (!text.contains(part)) {
            throw new AssertionError("\"" + part + "\" is not in \"" + text + "\"");
        }
    }
}
