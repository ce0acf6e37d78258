package dev.grainline.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The baseline: a process that sends a file's statements over plain JDBC, one after another. */
public final class Script {
  static final String SEPARATOR = ";\n";

  private Script() {}

  /** The arguments are a JDBC URL and the file. */
  public static void main(String[] args) throws IOException, SQLException {
    run(args[0], Files.readString(Path.of(args[1])));
  }

  /** Runs statements, and gives the first row of the last query. */
  static String run(String url, String statements) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url)) {
      for (String sql : statements.strip().split(SEPARATOR, -1)) {
        try (Statement statement = connection.createStatement()) {
          if (statement.execute(sql)) {
            ResultSet row = statement.getResultSet();
            boolean hasRow = row.next();
            cells.clear();
            for (int i = 1; hasRow && i <= row.getMetaData().getColumnCount(); i++) {
              cells.add(row.getString(i));
            }
          }
        }
      }
    }
    return String.join(" ", cells);
  }
}
