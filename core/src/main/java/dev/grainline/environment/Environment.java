package dev.grainline.environment;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.environment.internal.Promoted;
import dev.grainline.ingest.Sources;
import dev.grainline.ingest.internal.EntitySample;
import dev.grainline.internal.Internal;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.Loan;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Trail;
import dev.grainline.ledger.internal.OtherLedgers;
import dev.grainline.ledger.internal.TableClaim;
import dev.grainline.materialization.ModelNode;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Exports;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A place beside production, with a schema and a ledger of its own, in which only what has changed
 * is built. All else is read where production has it, and nothing of production's is written.
 */
public final class Environment {
  private static final int MOST_NAMED = 10;

  private Environment() {}

  /** The project with an environment's places for its own. */
  public static Project of(Project project, String name) {
    String plain = name.toLowerCase(Locale.ROOT).replace('-', '_');
    if (!plain.matches("[a-z0-9_]{1,40}") || ("_" + plain).endsWith("_grainline")) {
      throw GrainlineException.invalid(
          "\""
              + name
              + "\" cannot name an environment\n  use up to 40 letters, digits, _ and -, not ending in grainline");
    }
    Places places = project.places().environment(plain);
    for (ModelNode model : project.models()) {
      String schema = project.table(model).schema();
      if (Stream.of(places.schema(), places.internalSchema()).anyMatch(schema::equalsIgnoreCase)) {
        throw GrainlineException.invalid(
            "the environment "
                + name
                + " would use the schema "
                + schema
                + ", which holds "
                + model.name()
                + "\n  give it another name");
      }
    }
    return project.in(places);
  }

  /**
   * Makes the warehouse show the environment as its last run left it.
   *
   * @throws GrainlineException if it has had no run
   */
  public static void view(Warehouse warehouse) {
    try (Bench bench = warehouse.bench("environment")) {
      EnvironmentRecord memo =
          EnvironmentRecord.last(warehouse.ledger(), bench.session())
              .orElseThrow(() -> missing(warehouse.project()));
      OwnedNodes division = new OwnedNodes(production(warehouse, bench.session()), memo.own());
      Project project = warehouse.project();
      borrow(
          warehouse,
          productionSources(warehouse),
          new Loan(division.borrowed(project), memo.floors(), Map.of()));
      memo.sample().ifPresent(warehouse.sources()::sample);
    }
  }

  /**
   * Works out what the environment is to build, given the project and production as they are now.
   *
   * @param from the time to limit it to; without one, the last that was given
   * @param isWritten whether a run follows; for a plan, nothing is changed
   */
  public static void prepare(
      Warehouse warehouse,
      Optional<LocalDateTime> from,
      boolean isWritten,
      Consumer<String> notes) {
    prepare(warehouse, from, Optional.empty(), isWritten, notes);
  }

  /** The same, with a sample in place of the last that was given. */
  @Internal
  public static void prepare(
      Warehouse warehouse,
      Optional<LocalDateTime> from,
      Optional<EntitySample> sample,
      boolean isWritten,
      Consumer<String> notes) {
    Set<String> said = new HashSet<>();
    warehouse.whenConnected(
        () -> align(warehouse, from, sample, isWritten).stream().filter(said::add).forEach(notes));
  }

  /** Refuses a sample of an entity that no source declares. */
  @Internal
  public static void check(Project project, EntitySample sample) {
    Samples.check(project, sample);
  }

  /**
   * Gives production the rows that an environment has built.
   *
   * @param production open to write, unless it is a dry run
   * @throws GrainlineException with nothing changed, if that would not be safe
   */
  @Internal
  public static List<Promoted> promote(
      Warehouse production, String name, boolean isDryRun, RunListener listener) {
    Places places = of(production.project(), name).places();
    try (Bench bench = production.bench("promote")) {
      if (!Trail.exists(bench.session(), places)) {
        throw missing(production.project().in(places));
      }
    }
    try (Warehouse environment = production.beside(places)) {
      List<PromotionPlan.Item> items = PromotionPlan.of(environment);
      if (!isDryRun) {
        List<String> failures = new Promoter(production, environment, listener).promote(items);
        // Nothing differs from production now, so this drops what is left.
        try (Warehouse emptied = environment.afresh()) {
          prepare(emptied, Optional.empty(), true, note -> {});
        }
        Exports exports =
            new Exports(production, note -> listener.message(RunListener.Level.INFO, note));
        exports.flush(ref -> true);
        if (!failures.isEmpty()) {
          throw GrainlineException.failed(
              name
                  + " is promoted, but:\n  "
                  + String.join(
                      "\n  ",
                      Stream.concat(failures.stream(), exports.failures().stream()).toList()));
        }
        exports.requireSent(name + " is promoted, but:");
      }
      return items.stream().map(PromotionPlan.Item::report).toList();
    }
  }

  /** Drops the two schemas of the environment that the warehouse holds. */
  public static void drop(Warehouse warehouse) {
    Places places = warehouse.project().places();
    try (Bench bench = warehouse.bench("environment")) {
      Session session = bench.session();
      boolean exists = Trail.exists(session, places);
      if (requireOurs(warehouse, session).isPresent()) {
        refuseToDropOthers(warehouse, session);
        session.dropSchema(places.schema());
      } else {
        // Taking hold of an environment makes its schemas, so those of one that never was go too.
        // This fails if the schema has tables that its listing left out.
        session.execute("DROP SCHEMA IF EXISTS " + Sql.quote(places.schema()));
      }
      session.dropSchema(places.internalSchema());
      if (!exists) {
        throw missing(warehouse.project());
      }
    }
  }

  /** The places of the target's environments; nothing if its schemas cannot be listed. */
  @Internal
  public static Optional<List<Places>> all(Warehouse warehouse, Session session) {
    Places production = warehouse.project().places();
    String prefix = production.environment("").schema();
    return OtherLedgers.list(session, production)
        .map(
            ledgers ->
                ledgers.stream()
                    .map(Places::schema)
                    .filter(schema -> schema.regionMatches(true, 0, prefix, 0, prefix.length()))
                    .map(schema -> production.environment(schema.substring(prefix.length())))
                    .filter(
                        places ->
                            EnvironmentRecord.last(
                                    new Ledger(session, places, "", warehouse.clock(), false),
                                    session)
                                .isPresent())
                    .toList());
  }

  private static void refuseToDropOthers(Warehouse warehouse, Session session) {
    String schema = warehouse.project().places().schema();
    for (TableClaim claim : warehouse.ledger().others(() -> session, true).claims()) {
      TableName table = claim.published().table();
      if (table.schema().equalsIgnoreCase(schema)) {
        throw GrainlineException.invalid(
            "%s belongs to the target whose schema is %s\n  nothing was changed; give that model another schema, and run it"
                .formatted(table, claim.places().schema()));
      }
    }
  }

  /** Production's ledger, in which renamed models are known by their new names. */
  static States production(Warehouse warehouse, Session session) {
    Project project = warehouse.project();
    States states =
        new Ledger(
                session, project.places().production(), warehouse.runId(), warehouse.clock(), false)
            .states();
    states.apply(Edit.renames(project, states));
    return states;
  }

  private static List<String> align(
      Warehouse warehouse,
      Optional<LocalDateTime> asked,
      Optional<EntitySample> share,
      boolean isWritten) {
    Project project = warehouse.project();
    try (Bench bench = warehouse.bench("environment")) {
      Session session = bench.session();
      Optional<EnvironmentRecord> last = requireOurs(warehouse, session);
      // Read before the states are, so that what production does meanwhile is seen next time.
      Trail.Position position = Trail.end(session, project.places().production());
      Sources sources = productionSources(warehouse);
      States production = production(warehouse, session);
      Optional<EntitySample> sample =
          share
              .or(() -> last.flatMap(EnvironmentRecord::sample))
              .filter(chosen -> !chosen.isWhole());
      OwnedNodes division =
          OwnedNodes.of(project, production, source -> sources.differs(source, session), sample);
      Optional<LocalDateTime> from = asked.or(() -> last.flatMap(EnvironmentRecord::from));
      ModelStarts horizon = new ModelStarts(project, division, from, sample.isPresent());
      Loan loan = horizon.loan();
      Map<Ref, IntervalSet> unsettled = new HashMap<>();
      project
          .graph()
          .order()
          .forEach(ref -> unsettled.put(ref, Trail.unsettled(production.get(ref))));
      unsettled.values().removeIf(IntervalSet::isEmpty);
      EnvironmentRecord memo =
          new EnvironmentRecord(position, unsettled, division.own(), from, loan.floors(), sample);
      new LedgerAlignment(warehouse, bench, last, memo, isWritten).run(production);
      borrow(warehouse, sources, loan);
      List<String> notes =
          summary(project, division, from.filter(unused -> !loan.floors().isEmpty()));
      notes.addAll(horizon.notes());
      sample.ifPresent(
          chosen -> {
            warehouse.sources().sample(chosen);
            notes.addAll(Samples.notes(warehouse, chosen));
          });
      return notes;
    }
  }

  /** A schema that has an environment's name may yet be somebody's target, or their own tables. */
  private static Optional<EnvironmentRecord> requireOurs(Warehouse warehouse, Session session) {
    Places places = warehouse.project().places();
    Optional<EnvironmentRecord> last =
        Trail.exists(session, places)
            ? EnvironmentRecord.last(warehouse.ledger(), session)
            : Optional.empty();
    boolean isInUse =
        !session.tables(places.schema()).isEmpty()
            || (Trail.exists(session, places) && !warehouse.states().all().isEmpty());
    if (last.isEmpty() && isInUse) {
      throw GrainlineException.invalid(
          "the schema "
              + places.schema()
              + " has tables, and was not made as an environment\n  nothing was changed; use another name");
    }
    return last;
  }

  private static Sources productionSources(Warehouse warehouse) {
    return warehouse.sources().at(warehouse.project().places().production());
  }

  private static void borrow(Warehouse warehouse, Sources production, Loan loan) {
    warehouse.states().borrow(loan);
    warehouse.sources().borrow(production, loan.states().keySet());
  }

  private static List<String> summary(
      Project project, OwnedNodes division, Optional<LocalDateTime> from) {
    List<String> names =
        project.graph().order().stream()
            .filter(division.own()::contains)
            .map(ref -> ref.isSource() ? ref.toString() : ref.name())
            .toList();
    List<String> notes = new ArrayList<>();
    notes.add(
        names.isEmpty()
            ? "Nothing differs from what production was built from."
            : "In "
                + project.places().schema()
                + from.map(time -> ", from " + Sql.clockText(time).replace(" 00:00:00", ""))
                    .orElse("")
                + ": "
                + names.stream().limit(MOST_NAMED).collect(joining(", "))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "")
                + ". All else is read from production.");
    for (ModelNode model : project.models()) {
      if (!division.own().contains(model.ref())) {
        continue;
      }
      if (Edit.of(model, division.production()) == Edit.FORWARD) {
        notes.add(
            model.name()
                + " is computed anew here; production will keep its history (on_change: forward)");
      }
      if (!model.declared().get(ModelKeys.AFTER_PUBLISH).isEmpty()
          || !model.declared().get(ModelKeys.GRANTS).isEmpty()) {
        notes.add(model.name() + ": grants and after_publish do not apply in an environment");
      }
      for (Ref input : project.graph().parents(model.ref())) {
        IntervalSet expired = division.production().get(input).expired();
        if (!division.own().contains(input)
            && !expired.isEmpty()
            && from.filter(time -> !time.isBefore(expired.end())).isEmpty()) {
          notes.add(
              model.name()
                  + " reads "
                  + input.name()
                  + ", of which production keeps nothing before "
                  + project.node(input).calendar().orElseThrow().name(expired.end())
                  + "; limit the environment with --from");
        }
      }
    }
    return notes;
  }

  static GrainlineException missing(Project project) {
    Places places = project.places();
    return GrainlineException.invalid(
        "there is no environment "
            + places.environmentName()
            + " on the target "
            + project.targetName()
            + "\n  build it with: grainline run --env "
            + places.environmentName());
  }
}
