package dev.grainline.spark.internal;

import dev.grainline.engine.EngineException;
import dev.grainline.engine.EngineException.Fault;
import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Write;
import dev.grainline.iceberg.internal.FileLayout;
import dev.grainline.iceberg.internal.LeaseOwner;
import dev.grainline.jdbc.TableSql;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Writes each table's rows to a branch of it, where they are tested, and publishes by moving main
 * to the branch. Rows for a table that is missing, or has other columns, go to a table beside it.
 */
final class SparkPublication implements Publication {
  private static final int MOST_ATTEMPTS = 5;

  private final SparkSession session;
  private final SparkEngine engine;
  private final Queue<Runnable> steps = new ArrayDeque<>();
  private final List<Runnable> leftovers = new ArrayList<>();

  SparkPublication(SparkSession session, SparkEngine engine) {
    this.session = session;
    this.engine = engine;
  }

  static String branchPrefix(LeaseOwner owner) {
    return "grainline_" + owner.token() + "_";
  }

  static String stagedSuffix(LeaseOwner owner) {
    return "__staged_" + owner.token();
  }

  static String dropBranch(TableName table, String branch) {
    return "ALTER TABLE " + table.sql() + " DROP BRANCH IF EXISTS " + branch;
  }

  @Override
  public boolean isTransaction() {
    return false;
  }

  @Override
  public Staged stage(Write write) {
    TableName table = write.table();
    engine.lease().ifPresent(held -> held.stageIn(table.schema()));
    List<String> selects =
        write.selects().stream()
            .map(select -> TableSql.typed(session.dialect(), write.columns(), select))
            .toList();
    boolean fits =
        session.isTable(table)
            && (write.scope() instanceof Write.Slice
                || stored(write.columns()).equals(stored(session.columns(table).orElseThrow())));
    if (!fits) {
      return aside(write, selects);
    }
    String branch = branch(write, selects);
    steps.add(() -> fastForward(write, branch));
    String rows = rows(write, branch);
    return new Staged(
        rows,
        on(table, branch),
        selects.isEmpty() ? 0 : session.count("SELECT count(*) FROM " + rows));
  }

  /** Renaming would lose the table's history, and leave a gap, so the rows are copied. */
  @Override
  public void swap(TableName finished, TableName table, Layout layout) {
    steps.add(() -> put(finished, table, layout));
  }

  @Override
  public void publish() {
    while (!steps.isEmpty()) {
      steps.remove().run();
    }
  }

  @Override
  public void commit() {}

  @Override
  public void close() {
    steps.clear();
    leftovers.forEach(Runnable::run);
    leftovers.clear();
  }

  private Staged aside(Write write, List<String> selects) {
    TableName staged = write.table().withSuffix(stagedSuffix(engine.holder()));
    leftovers.add(() -> session.discard(staged));
    session.tables().create(staged, write.columns(), write.layout());
    selects.forEach(select -> session.write(TableSql.insert(staged, write.columns(), select)));
    swap(staged, write.table(), write.layout());
    return new Staged(
        staged.sql(),
        staged.sql(),
        selects.isEmpty() ? 0 : session.count("SELECT count(*) FROM " + staged.sql()));
  }

  private void put(TableName finished, TableName table, Layout layout) {
    if (session.isTable(table)) {
      List<Column> columns = session.columns(finished).orElseThrow();
      session.tables().replace(table, columns, FileLayout.of(layout, columns), finished.sql());
      session.drop(finished);
    } else {
      session.drop(table);
      session.rename(finished, table);
    }
  }

  /**
   * Makes a branch that is main with the write applied. One that nobody drops expires by itself.
   */
  private String branch(Write write, List<String> selects) {
    TableName table = write.table();
    String branch = branchPrefix(engine.holder()) + engine.nextNumber();
    leftovers.add(() -> session.tidy(dropBranch(table, branch)));
    session.write("ALTER TABLE " + table.sql() + " CREATE BRANCH " + branch + " RETAIN 30 DAYS");
    List<String> inserted = selects;
    if (write.scope() instanceof Write.Slice slice) {
      clear(table, branch, slice.condition());
    } else {
      session.write(
          replacing(
              table,
              branch,
              "TRUE",
              selects.isEmpty()
                  ? TableSql.noRows(session.dialect(), write.columns())
                  : selects.get(0)));
      inserted = selects.stream().skip(1).toList();
    }
    inserted.forEach(
        select ->
            session.write(
                "INSERT INTO %s (%s)\n%s"
                    .formatted(on(table, branch), TableSql.names(write.columns()), select)));
    return branch;
  }

  /**
   * DELETE leaves its snapshot without labels where it only drops files, so that is done otherwise.
   */
  private void clear(TableName table, String branch, String condition) {
    if (session.count(
            "SELECT count(*) FROM (SELECT 1 FROM %s WHERE %s LIMIT 1)"
                .formatted(on(table, branch), condition))
        == 0) {
      return;
    }
    try {
      session.write(
          replacing(table, branch, condition, "SELECT * FROM " + table.sql() + " WHERE FALSE"));
    } catch (EngineException e) {
      if (e.fault() != Fault.STATEMENT) {
        throw e;
      }
      session.write("DELETE FROM " + on(table, branch) + Sql.where(condition));
    }
  }

  /** If someone has moved main meanwhile, the tested rows are put on what is there now. */
  private void fastForward(Write write, String tested) {
    String branch = tested;
    for (int attempt = 1; ; attempt++) {
      try {
        session.call(
            "fast_forward", write.table(), "branch => 'main', `to` => " + Sql.text(branch));
        return;
      } catch (EngineException e) {
        if (attempt == MOST_ATTEMPTS || !SparkDriver.says(e, "is not an ancestor")) {
          throw e;
        }
        branch = branch(write, List.of("SELECT * FROM " + rows(write, tested)));
      }
    }
  }

  private static String rows(Write write, String branch) {
    return "(SELECT %s FROM %s%s)"
        .formatted(
            TableSql.names(write.columns()),
            on(write.table(), branch),
            write.scope() instanceof Write.Slice slice ? " WHERE " + slice.condition() : "");
  }

  private static String replacing(TableName table, String branch, String condition, String select) {
    return "INSERT INTO " + on(table, branch) + " REPLACE WHERE " + condition + "\n" + select;
  }

  private static String on(TableName table, String branch) {
    return table.sql() + ".branch_" + branch;
  }

  private static List<Column> stored(List<Column> columns) {
    return columns.stream().map(Column::asStored).toList();
  }
}
