package dev.grainline.run.internal.test;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.check.Subject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.time.Interval;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows that failed tests in one command, as JSON Lines. They are files, since the transaction
 * of a refused partition is rolled back, and {@code test} cannot write to the warehouse.
 */
public final class StoredFailures {
  public static final String FOLDER = "failures";
  private static final int MOST_ROWS = 100_000;

  private final Path folder;
  private final Set<Map.Entry<Path, Interval>> stored = new HashSet<>();
  private final Map<Path, Integer> counts = new HashMap<>();

  public StoredFailures(Project project) {
    this.folder =
        project
            .workDirectory()
            .resolve(FOLDER)
            .resolve(
                project.targetName().replaceAll("[^\\p{L}\\p{N}_-]", "_")
                    + (project.places().isEnvironment()
                        ? "." + project.places().environmentName()
                        : ""));
  }

  /** Adds the rows of queries to a test's file. What an earlier command left there goes. */
  public synchronized void add(
      Session session, Ref node, String test, Map<Interval, String> selects) {
    Path file =
        folder
            .resolve(node.isSource() ? node.toString() : node.name())
            .resolve(test.replaceAll("[^\\p{L}\\p{N}_-]+", "_").replaceFirst("_$", "") + ".jsonl");
    try {
      if (!counts.containsKey(file)) {
        Files.deleteIfExists(file);
      }
      int count = counts.getOrDefault(file, 0);
      for (Map.Entry<Interval, String> select : selects.entrySet()) {
        // A partition beside a refused one is built and tested twice.
        if (count == MOST_ROWS || !stored.add(Map.entry(file, select.getKey()))) {
          continue;
        }
        List<String> lines = lines(session, select.getValue(), MOST_ROWS - count);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(file, lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        count += lines.size();
      }
      counts.put(file, count);
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.FAILED,
          "cannot write " + file + "\n  check that its folder is writable and has room",
          e);
    }
  }

  private static List<String> lines(Session session, String select, int most) {
    List<Column> columns = new ArrayList<>();
    List<String> lines = new ArrayList<>();
    session.stream(
        "SELECT * FROM " + Sql.subquery(select) + " AS failures LIMIT " + most,
        columns::addAll,
        row -> {
          JsonObject line = new JsonObject();
          for (int i = 0; i < columns.size(); i++) {
            // With no partitions, every row is in partition 0.
            if (!columns.get(i).isNamed(Subject.PARTITION) || columns.get(i).type().isTemporal()) {
              line.add(columns.get(i).name().replaceFirst("^__", ""), json(row.get(i)));
            }
          }
          lines.add(line.toString());
        });
    return lines;
  }

  private static JsonElement json(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new JsonPrimitive(number);
    }
    if (value instanceof Row row) {
      return json(row.values());
    }
    if (value instanceof List<?> list) {
      JsonArray items = new JsonArray();
      list.forEach(item -> items.add(json(item)));
      return items;
    }
    return value == null ? JsonNull.INSTANCE : new JsonPrimitive(value.toString());
  }
}
