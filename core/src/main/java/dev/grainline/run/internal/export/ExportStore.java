package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.States;
import dev.grainline.ledger.internal.Owed;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Names;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a warehouse keeps for one model's exports: its notes in the ledger, its copy, and its tables
 * of changes. They go by the model's first name, and outlast its place in the project.
 */
record ExportStore(Warehouse warehouse, Ref identity) {
  private static final Pattern OWN_TABLE = Pattern.compile("(exported|outbox\\d+)_model_(.+)");

  static boolean isExportTable(TableName table) {
    return OWN_TABLE.matcher(table.name()).matches();
  }

  /** One for each model that has an outbox. */
  static List<ExportStore> all(Warehouse warehouse) {
    return warehouse.ledger().notes(Outbox.KIND).keySet().stream()
        .sorted()
        .map(identity -> new ExportStore(warehouse, identity))
        .toList();
  }

  /** The name that the ledger knows the model by now, if it still knows it. */
  Optional<Ref> owner() {
    States states = warehouse.states();
    if (states.get(identity).published().isPresent()
        && states.identity(identity).equals(identity)) {
      return Optional.of(identity);
    }
    return states.all().keySet().stream()
        .filter(ref -> ref.equals(States.ownerOf(ref)) && states.identity(ref).equals(identity))
        .findFirst();
  }

  /** Whether the project has its model, and sends that anywhere. */
  boolean isExported() {
    Project project = warehouse.project();
    Ref owner = owner().orElse(identity);
    return project.has(owner)
        && project.node(owner) instanceof ModelNode model
        && !project.exports(model).isEmpty();
  }

  /** Whether no other run can change it. */
  boolean isHeld() {
    return warehouse.ledger().holds(owner().orElse(identity));
  }

  Optional<Outbox> outbox() {
    return Optional.ofNullable(warehouse.ledger().notes(Outbox.KIND).get(identity))
        .map(OutboxJson::read);
  }

  List<Part> parts() {
    return outbox().map(Outbox::parts).orElse(List.of());
  }

  Entry note(Outbox outbox) {
    return new Entry(Outbox.KIND, identity, OutboxJson.write(outbox));
  }

  /** The note that makes a change to its outbox; none if it has none, or that stays the same. */
  List<Entry> note(UnaryOperator<Outbox> change) {
    return outbox().stream()
        .flatMap(old -> Stream.of(change.apply(old)).filter(now -> !now.equals(old)))
        .map(this::note)
        .toList();
  }

  /** Where the table may differ from the copy; everywhere, if that has not been followed. */
  IntervalSet owed() {
    return Optional.ofNullable(warehouse.ledger().notes(Owed.KIND).get(identity))
        .map(Owed::times)
        .orElse(IntervalSet.ALL);
  }

  /** Whether subscribers have been sent rows, and may be owed changes that are not yet queued. */
  boolean isBehind() {
    return !owed().isEmpty() && outbox().flatMap(Outbox::basis).isPresent();
  }

  /** Whether this very command is in the middle of erasing from the model. */
  boolean isBeingErased() {
    return outbox().flatMap(Outbox::erasure).filter(warehouse.runId()::equals).isPresent();
  }

  /** The rows as subscribers will have them once they have applied every body. */
  TableName copy() {
    return warehouse.project().places().internal("exported", identity);
  }

  TableName table(int slot) {
    return warehouse.project().places().internal("outbox" + slot, identity);
  }

  /** The shapes of a part's table, under the model's own names. */
  ChangeSql sql(Session session, Part part) {
    TableName changes = table(part.slot());
    List<Column> columns =
        session
            .columns(changes)
            .orElseThrow(
                () ->
                    GrainlineException.failed(
                        "%s held changes that were not yet sent, and has been dropped\n  start its subscribers anew: grainline export --resend %s"
                            .formatted(changes, part.after().model())));
    int split = 1 + part.before().columns().size();
    return new ChangeSql(
        session.dialect(),
        shape(part.before(), columns.subList(1, split)),
        shape(part.after(), columns.subList(split, columns.size())));
  }

  /** Drops those of the listed tables that are its own, and that its outbox has no use for. */
  void tidy(Session session, List<TableName> listed) {
    Set<String> needed =
        Stream.concat(
                outbox().flatMap(Outbox::basis).map(unused -> copy()).stream(),
                parts().stream().map(part -> table(part.slot())))
            .map(table -> table.name().toLowerCase(Locale.ROOT))
            .collect(toSet());
    listed.stream()
        .filter(
            table ->
                owns(session, table) && !needed.contains(table.name().toLowerCase(Locale.ROOT)))
        .forEach(session::drop);
  }

  boolean owns(Session session, TableName table) {
    Matcher name = OWN_TABLE.matcher(table.name());
    return name.matches()
        && (session.dialect().namesHaveCase()
            ? name.group(2).equals(identity.name())
            : name.group(2).equalsIgnoreCase(identity.name()));
  }

  /**
   * Keeps nothing more; if the model is exported again, it starts with the whole table. The notes
   * go last, so that after a kill they still lead to the tables, and claim none of them.
   */
  void forget(Bench bench) {
    bench.record(List.of(), note(Outbox::anew));
    tidy(bench.session(), bench.session().tables(copy().schema()));
    bench.record(
        List.of(),
        outbox().stream()
            .flatMap(unused -> Stream.of(Outbox.KIND, Owed.KIND))
            .map(kind -> new Entry(kind, identity, new JsonObject()))
            .toList());
  }

  private static RowShape shape(Names names, List<Column> columns) {
    return new RowShape(
        names.model(),
        IntStream.range(0, columns.size())
            .mapToObj(i -> columns.get(i).named(names.columns().get(i)))
            .toList(),
        names.key());
  }
}
