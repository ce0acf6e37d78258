package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.toSet;

import dev.grainline.engine.Session;
import dev.grainline.engine.TimeSql;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One model's exports in a warehouse: its note in the ledger, and the tables that are kept for
 * them.
 */
record ExportedModel(Warehouse warehouse, ModelNode model) {
  private static final Pattern OWN_TABLE = Pattern.compile("(exported|outbox\\d+)_model_(.+)");

  static boolean isExportTable(TableName table) {
    return OWN_TABLE.matcher(table.name()).matches();
  }

  Ref identity() {
    return warehouse.states().identity(model.ref());
  }

  List<ExportTarget> targets() {
    return warehouse.project().exports(model);
  }

  Set<String> places() {
    return targets().stream().map(ExportTarget::name).collect(toSet());
  }

  Optional<Outbox> stored() {
    return Optional.ofNullable(warehouse.ledger().notes(Outbox.KIND).get(identity()))
        .map(OutboxJson::read);
  }

  Entry note(Outbox outbox) {
    return new Entry(Outbox.KIND, identity(), OutboxJson.write(outbox));
  }

  /** Where the table may differ from the copy; everywhere, if that has not been followed. */
  IntervalSet owed() {
    return Optional.ofNullable(warehouse.ledger().notes(Owed.KIND).get(identity()))
        .map(Owed::times)
        .orElse(IntervalSet.ALL);
  }

  /** The rows as subscribers will have them once they have applied every body. */
  TableName copy() {
    return warehouse.project().places().internal("exported", identity());
  }

  TableName table(int slot) {
    return warehouse.project().places().internal("outbox" + slot, identity());
  }

  /** Those of its tables that exist. */
  List<TableName> tables(Session session) {
    return session.tables(warehouse.project().places().internalSchema()).stream()
        .filter(
            table -> {
              Matcher name = OWN_TABLE.matcher(table.name());
              return name.matches()
                  && (session.dialect().namesHaveCase()
                      ? name.group(2).equals(identity().name())
                      : name.group(2).equalsIgnoreCase(identity().name()));
            })
        .toList();
  }

  /** The grain, with the time at which a row holds where the grain repeats over time. */
  List<String> key(List<Column> columns) {
    List<String> names = new ArrayList<>(model.key().orElseThrow());
    if (model.timing().form() == Timing.Form.VERSIONS) {
      names.add(Versions.VALID_FROM);
    } else if (model.timing().form() == Timing.Form.PARTITIONED
        || (model.timing().form() == Timing.Form.TABLE && model.timing().size().isPresent())) {
      names.add(TimeSql.DS);
    }
    return names.stream()
        .flatMap(name -> Column.find(columns, name).stream())
        .map(Column::name)
        .distinct()
        .toList();
  }
}
