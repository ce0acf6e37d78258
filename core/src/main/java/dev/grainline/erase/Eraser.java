package dev.grainline.erase;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Session;
import dev.grainline.environment.Environment;
import dev.grainline.ingest.Erased;
import dev.grainline.ingest.HashedKeys;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.lineage.internal.KeyColumns;
import dev.grainline.maintenance.Holding;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.ErasedChanges;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.run.internal.table.TableOwnership;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes entities from a target, for good. Readers are marked stale, then the keys' hashes are
 * stored, and only then are rows deleted; so after a kill, repeating the command finishes the work.
 */
public final class Eraser {
  /**
   * One thing that an erasure does.
   *
   * @param rows how many rows hold a key, where that is known
   * @param partitions names those that have such rows; empty where there are none to name
   */
  public record Change(String place, String action, Optional<Long> rows, String partitions) {}

  /**
   * What an erasure did, or would do.
   *
   * @param unreached where the entity may still be, with what to do about it
   * @param stale the models that could not be restated, or whose deletions could not be sent
   */
  public record Report(List<Change> changes, List<String> unreached, List<Ref> stale) {}

  /** The field of the ledger's entry that names the entity. */
  static final String ENTITY = "entity";

  private final Warehouse warehouse;
  private final Project project;
  private final String entity;
  private final Set<Ref> declaring;
  private final Set<Ref> affected;

  /** Prepares to erase keys of an entity that the project declares. */
  public Eraser(Warehouse warehouse, String entity) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.entity = entity;
    this.declaring = declaring(project, entity);
    this.affected = new HashSet<>(project.graph().descendants(declaring));
    affected.addAll(declaring);
    affected.removeIf(warehouse.states()::isBorrowed);
  }

  /**
   * The sources and models that declare an entity.
   *
   * @throws GrainlineException if none does
   */
  public static Set<Ref> declaring(Project project, String entity) {
    Map<String, Set<Ref>> byEntity = new TreeMap<>();
    for (Ref ref : project.graph().order()) {
      for (String name : EntityKeys.declared(project.node(ref).declared()).values()) {
        byEntity.computeIfAbsent(name, unused -> new LinkedHashSet<>()).add(ref);
      }
    }
    Set<Ref> found = byEntity.get(entity);
    if (found == null) {
      throw GrainlineException.invalid(
          "no column declares the entity \"%s\"\n  %s"
              .formatted(
                  entity,
                  byEntity.isEmpty()
                      ? "in each source, add entity: "
                          + entity
                          + " to the column that holds its key"
                      : Suggestions.fix(entity, byEntity.keySet())));
    }
    return found;
  }

  /**
   * Gathers keys that are given outright, and in files with one a line.
   *
   * @param files each under the name that a message should give it
   */
  public static KeyList keys(
      Project project, String entity, List<String> keys, Map<String, Path> files) {
    List<String> headers = new ArrayList<>(List.of(entity));
    declaring(project, entity)
        .forEach(ref -> headers.addAll(EntityKeys.declared(project.node(ref).declared()).keySet()));
    KeyList given = new KeyList();
    keys.forEach(given::add);
    files.forEach((name, file) -> given.read(file, name, headers));
    return given;
  }

  /** Erases, in the target and its environments; or in a dry run, only finds what would change. */
  public Report erase(KeyList given, boolean isDryRun, RunListener listener) {
    Report report = new Report(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    List<FoundRows> traces = eraseHere(given, List.of(), isDryRun, listener, report);
    for (Places places : environments(report)) {
      try (Warehouse environment = warehouse.beside(places)) {
        Environment.view(environment);
        new Eraser(environment, entity).eraseHere(given, traces, isDryRun, listener, report);
      }
    }
    if (!isDryRun) {
      DeletedRows.reclaim(warehouse, report.unreached::add);
    }
    return report;
  }

  private List<Places> environments(Report report) {
    try (Bench bench = warehouse.bench("erase")) {
      Optional<List<Places>> all = Environment.all(warehouse, bench.session());
      if (all.isEmpty() && !warehouse.states().all().isEmpty()) {
        report.unreached.add(
            "environments: the warehouse's schemas cannot be listed; once this is put right, erase again");
      }
      return all.orElse(List.of());
    }
  }

  /**
   * Erases from the tables of one ledger, and adds to the report.
   *
   * @param lent what was found in production, if this is an environment
   */
  private List<FoundRows> eraseHere(
      KeyList given, List<FoundRows> lent, boolean isDryRun, RunListener listener, Report report) {
    boolean isEnvironment = project.places().isEnvironment();
    ErasedChanges exported;
    KeyColumns keyColumns;
    Restatement restatement;
    List<FoundRows> traces;
    try (Bench bench = warehouse.bench("erase")) {
      Session session = bench.session();
      if (!isEnvironment) {
        alignLedger(bench, isDryRun, listener);
      }
      Map<Ref, Optional<List<Column>>> known = new HashMap<>();
      Function<Node, Optional<List<Column>>> stored =
          node -> known.computeIfAbsent(node.ref(), ref -> columns(project.node(ref), bench));
      keyColumns = new KeyColumns(project, warehouse.states(), entity, stored);
      Erased erased = warehouse.sources().erased(session);
      Collection<String> spellings = given.spelledFor(keyTypes(stored));
      HashedKeys keys = erased.hash(entity, spellings, session);
      traces = KeyFinder.of(warehouse, bench, keyColumns, keys, report.unreached::add);
      List<UndescribedTables.Removal> removals =
          new UndescribedTables(warehouse, session, keyColumns, declaring, keys, spellings)
              .find(
                  Holding.all(warehouse, session).stream()
                      .filter(holding -> !ErasedChanges.keeps(holding.table()))
                      .toList(),
                  traces.stream().map(FoundRows::place).collect(Collectors.toSet()),
                  report.unreached::add);
      List<FoundRows> changed = Stream.concat(lent.stream(), traces.stream()).toList();
      report.changes.addAll(changes(traces, removals));
      report.changes.addAll(restated(changed, keyColumns));
      if (!isEnvironment) {
        report.unreached.addAll(
            RemainingCopies.of(warehouse, session, keyColumns, declaring, affected, stored));
      }
      exported = new ErasedChanges(warehouse, affected);
      exported.tellUnreached(keys, ref -> holders(keyColumns, ref), report.unreached::add);
      if (isDryRun) {
        return traces;
      }
      restatement = new Restatement(warehouse, listener, entity, session);
      exported.begin(bench, keys, ref -> holders(keyColumns, ref), report.unreached::add);
      mark(changed, keys, bench);
      erased.add(entity, keys, session);
      remove(traces, bench);
      removals.forEach(removal -> session.execute(removal.statement()));
    }
    if (isEnvironment) {
      restatement
          .runInEnvironment(affected, model -> isOwned(model, keyColumns))
          .ifPresent(report.unreached::add);
    } else {
      Logs.delete(project).ifPresent(report.unreached::add);
      report.stale.addAll(restatement.run(affected, model -> isOwned(model, keyColumns)));
    }
    Exports exports =
        new Exports(warehouse, note -> listener.message(RunListener.Level.INFO, note));
    exported.end(exports).stream()
        .filter(ref -> !report.stale.contains(ref))
        .forEach(report.stale::add);
    report.unreached.addAll(exports.failures());
    DeletedRows.removeFiles(warehouse, affected, report.unreached::add);
    return traces;
  }

  /** Leaves out the tables that are another target's, and follows renamed models. */
  private void alignLedger(Bench bench, boolean isDryRun, RunListener listener) {
    States states = warehouse.states();
    if (isDryRun) {
      states.apply(TableOwnership.preview(warehouse, bench));
      states.apply(Edit.renames(project, states));
    } else {
      TableOwnership.confirm(
          warehouse, bench, warning -> listener.message(RunListener.Level.WARNING, warning));
      bench.record(Edit.renames(project, states), List.of());
    }
  }

  private List<Change> changes(List<FoundRows> traces, List<UndescribedTables.Removal> removals) {
    List<Change> changes = new ArrayList<>(traces.stream().map(Eraser::change).toList());
    for (UndescribedTables.Removal each : removals) {
      changes.add(
          new Change(each.table().toString(), each.kind().action, Optional.of(each.rows()), ""));
    }
    for (Published table : rebuilds().values()) {
      changes.add(
          new Change(
              table.table().toString(), "drop the unfinished rebuild", Optional.empty(), ""));
    }
    return changes;
  }

  private Optional<List<Column>> columns(Node node, Bench bench) {
    if (node instanceof SourceNode source) {
      return bench.exists(source) ? Optional.of(bench.columns(source)) : Optional.empty();
    }
    return warehouse
        .states()
        .get(node.ref())
        .published()
        .flatMap(table -> bench.session().columns(table.storage()));
  }

  private List<SqlType> keyTypes(Function<Node, Optional<List<Column>>> stored) {
    List<SqlType> types = new ArrayList<>();
    for (Ref ref : declaring) {
      Node node = project.node(ref);
      List<Column> columns = stored.apply(node).orElse(node.declared().typedColumns());
      EntityKeys.declared(node.declared())
          .forEach(
              (name, declared) -> {
                if (declared.equals(entity)) {
                  types.add(
                      Column.find(columns, name)
                          .or(() -> Column.find(node.declared().typedColumns(), name))
                          .map(Column::type)
                          .orElse(SqlType.Simple.VARCHAR));
                }
              });
    }
    return types;
  }

  private void mark(List<FoundRows> traces, HashedKeys keys, Bench bench) {
    States states = warehouse.states();
    List<Update> updates = new ArrayList<>();
    for (FoundRows trace : traces) {
      Ref ref = trace.node().ref();
      if (trace.kind() == FoundRows.Kind.OBSERVED
          || (trace.kind() == FoundRows.Kind.HIDDEN && !ref.isSource())) {
        updates.add(stale(ref, trace.times()));
      }
      updates.addAll(states.changing(ref, trace.times(), project.zone()));
    }
    JsonObject body = new JsonObject();
    body.addProperty(ENTITY, entity);
    body.addProperty("keys", keys.hashes().size());
    List<Entry> entries = new ArrayList<>();
    for (Ref ref : declaring) {
      // A view keeps the query that it was made with, which may not leave anything out yet.
      Stream.concat(Stream.of(ref), project.graph().children(ref).stream())
          .filter(each -> project.node(each).timing().form() == Timing.Form.VIEW)
          .forEach(view -> updates.add(stale(view, IntervalSet.UNDATED)));
      entries.add(new Entry(Entry.ERASE, ref, body));
    }
    updates.removeIf(update -> states.isBorrowed(update.ref()));
    bench.record(updates, entries);
  }

  private static Update stale(Ref ref, IntervalSet times) {
    return new Update(ref, state -> state.staleAt(times.intersect(state.built())));
  }

  private void remove(List<FoundRows> traces, Bench bench) {
    Session session = bench.session();
    rebuilds()
        .forEach(
            (key, table) -> {
              // With no definition it is never continued, should a kill leave it half dropped.
              bench.record(new Update(key, state -> state.with(table.withDefinition(""))));
              session.drop(table.storage());
              session.drop(table.table().withSuffix(RejectsNode.SUFFIX));
              bench.record(Update.forget(key));
            });
    traces.forEach(trace -> trace.statements().forEach(session::execute));
    bench.record(
        List.of(),
        traces.stream()
            .map(FoundRows::node)
            .distinct()
            .flatMap(node -> TableVersions.entry(warehouse, bench, node).stream())
            .toList());
    for (Ref ref : declaring) {
      if (project.node(ref) instanceof SourceNode source) {
        warehouse.sources().copies(source.declared(), session).rewriteRejects();
      }
    }
  }

  /** The replacements that were begun for affected models; a run begins them again. */
  private Map<Ref, Published> rebuilds() {
    Map<Ref, Published> begun = new TreeMap<>();
    affected.stream()
        .filter(ref -> !ref.isSource())
        .map(States::rebuildOf)
        .forEach(
            key ->
                warehouse.states().get(key).published().ifPresent(table -> begun.put(key, table)));
    return begun;
  }

  private List<Change> restated(List<FoundRows> traces, KeyColumns keyColumns) {
    boolean isEnvironment = project.places().isEnvironment();
    Set<Ref> downstream =
        project.graph().descendants(traces.stream().map(trace -> trace.node().ref()).toList());
    return project.models().stream()
        .filter(
            model ->
                downstream.contains(model.ref())
                    && affected.contains(model.ref())
                    && model.timing().form() != Timing.Form.VIEW)
        .filter(model -> warehouse.states().get(model.ref()).published().isPresent())
        .filter(model -> !(Edit.goesForward(model) && isOwned(model, keyColumns)))
        .filter(model -> !isEnvironment || Restatement.isPossibleInEnvironment(model, warehouse))
        .map(model -> isEnvironment ? project.table(model).toString() : model.name())
        .map(name -> new Change(name, "restate", Optional.<Long>empty(), ""))
        .toList();
  }

  private static ErasedChanges.KeyHolders holders(KeyColumns keyColumns, Ref model) {
    Map<String, KeyColumns.Role> roles = keyColumns.of(model);
    return new ErasedChanges.KeyHolders(
        roles.keySet(),
        roles.keySet().stream()
            .filter(name -> roles.get(name) == KeyColumns.Role.OWNER)
            .collect(Collectors.toSet()));
  }

  private static boolean isOwned(ModelNode model, KeyColumns keyColumns) {
    return keyColumns.of(model.ref()).containsValue(KeyColumns.Role.OWNER);
  }

  private static Change change(FoundRows trace) {
    String partitions =
        trace.times().overlaps(IntervalSet.UNDATED)
            ? ""
            : describe(
                trace
                    .node()
                    .calendar()
                    .orElse(new Calendar(PartitionSize.DAY, trace.node().timing().zone())),
                trace.times());
    return new Change(trace.place(), trace.kind().action, Optional.of(trace.rows()), partitions);
  }

  private static String describe(Calendar calendar, IntervalSet times) {
    return calendar.describe(calendar.cover(times));
  }
}
