package dev.grainline.run.internal.table;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.OtherLedgers;
import dev.grainline.ledger.internal.TableClaim;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Keeps each table to one ledger. The ledgers themselves say whose it is, so they are read before a
 * model takes a name, and again once it has the table; a run that adds no table reads none.
 *
 * <p>Two ledgers can still list one table: they took it at the same moment, or through a release
 * that did not look. It then stays with the one that wrote it last, so that neither replaces the
 * other's rows nor takes them for its own.
 */
public final class TableOwnership {
  /**
   * A table that another ledger lists too.
   *
   * @param isKept whether it stays with this ledger
   * @param isLastWriter whether its rows are this ledger's
   */
  private record Dispute(TableClaim own, TableClaim rival, boolean isKept, boolean isLastWriter) {
    /** What is kept may have been read while it held the other's rows, and is built again. */
    Update update() {
      return new Update(
          own.key(),
          state -> {
            if (!isKept) {
              return NodeState.unbuilt(state.identity());
            }
            return own.published().hasPartitions()
                ? state
                : state.change(table -> table.withDefinition(""));
          });
    }

    String message() {
      return "%s was also built by %s, and %s\n  %s"
          .formatted(
              own.published().table(),
              target(rival),
              isKept ? "stays with this one" : "stays with that one: it is not built here",
              fix(rival));
    }
  }

  private TableOwnership() {}

  /** Refuses a name that is another ledger's, or that may be. */
  static void claim(BuildContext build, ModelNode model, TableName name) {
    Ledger ledger = build.warehouse().ledger();
    if (!ledger.states().claiming(name).isEmpty()) {
      return;
    }
    OtherLedgers others;
    try (Bench bench = build.warehouse().bench("ledger")) {
      others = ledger.others(bench::session, false);
    }
    Location at = Location.of(model.declared().path());
    Optional<TableClaim> rival = others.on(name).stream().findFirst();
    if (rival.isPresent()) {
      throw GrainlineException.failed(
          at, model.name() + " " + replaces(name, rival.get()), fix(rival.get()));
    }
    if (others.ledgers().orElse(List.of()).stream()
        .anyMatch(other -> other.internalSchema().equalsIgnoreCase(name.schema()))) {
      throw GrainlineException.failed(
          at,
          "the schema " + name.schema() + " holds Grainline's own tables for another target",
          "choose another");
    }
    Optional<String> doubt = others.doubt();
    if (doubt.isPresent() && build.bench().session().exists(name)) {
      throw GrainlineException.failed(
          at,
          "%s would replace %s, which may be another target's: %s"
              .formatted(model.name(), name, doubt.get()),
          "give this target a schema_prefix, such as dev_; or if the table is no target's, drop it");
    }
  }

  /**
   * Gives up the tables that prove to be another ledger's, and records that the rest are not. What
   * changes or drops the tables that a ledger lists calls this first.
   *
   * @return the names under which the ledger had those that it gave up
   */
  public static List<Ref> confirm(Warehouse warehouse, Bench bench, Consumer<String> warnings) {
    Ledger ledger = warehouse.ledger();
    List<TableClaim> unconfirmed = unconfirmed(warehouse);
    if (unconfirmed.isEmpty()) {
      return List.of();
    }
    Session session = bench.session();
    OtherLedgers others = ledger.others(bench::session, true);
    List<Dispute> disputes = disputes(unconfirmed, others, session);
    for (Dispute dispute : disputes) {
      warnings.accept(dispute.message());
      repair(dispute, bench);
    }
    bench.record(disputes.stream().map(Dispute::update).toList(), List.of());
    others.doubt().flatMap(doubt -> unchecked(unconfirmed, doubt)).ifPresent(warnings);
    if (others.ledgers().isPresent()) {
      ledger.confirmTables(
          session,
          TableClaim.all(warehouse.project().places(), ledger).stream()
              .map(TableClaim::name)
              .collect(Collectors.toSet()));
    }
    return disputes.stream().filter(each -> !each.isKept).map(each -> each.own.key()).toList();
  }

  /** What {@link #confirm} would record. It changes nothing. */
  public static List<Update> preview(Warehouse warehouse, Bench bench) {
    List<TableClaim> unconfirmed = unconfirmed(warehouse);
    return unconfirmed.isEmpty()
        ? List.of()
        : disputes(unconfirmed, warehouse.ledger().others(bench::session, false), bench.session())
            .stream()
            .map(Dispute::update)
            .toList();
  }

  /** Why {@link #claim} would refuse a model's table as another ledger's. It changes nothing. */
  public static Optional<String> foresee(
      Warehouse warehouse, States states, Bench bench, ModelNode model) {
    TableName name = warehouse.project().table(model);
    return states.claiming(name).isEmpty()
        ? warehouse.ledger().others(bench::session, false).on(name).stream()
            .findFirst()
            .map(rival -> "it " + replaces(name, rival) + "; " + fix(rival))
        : Optional.empty();
  }

  private static String replaces(TableName name, TableClaim rival) {
    return "would replace " + name + ", which belongs to " + target(rival);
  }

  /** A user may never be allowed to read another ledger, so that is said once, and not each day. */
  private static Optional<String> unchecked(List<TableClaim> claims, String doubt) {
    String schemas =
        claims.stream()
            .filter(
                own -> !own.published().table().schema().equalsIgnoreCase(own.places().schema()))
            .map(own -> own.published().table().schema())
            .distinct()
            .collect(Collectors.joining(", "));
    return schemas.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "another target may build the same tables in %s: %s\n  see that no two targets have the same schema_prefix"
                .formatted(schemas, doubt));
  }

  private static List<TableClaim> unconfirmed(Warehouse warehouse) {
    return TableClaim.all(warehouse.project().places(), warehouse.ledger()).stream()
        .filter(claim -> !claim.isConfirmed())
        .toList();
  }

  private static List<Dispute> disputes(
      List<TableClaim> claims, OtherLedgers others, Session session) {
    Comparator<TableClaim> byWrite =
        Comparator.comparing((TableClaim claim) -> claim.lastWrite(session))
            .thenComparing(claim -> claim.places().schema().toLowerCase(Locale.ROOT));
    // A history is a table beside its view, and outlives whatever replaced that.
    Comparator<TableClaim> byRight =
        Comparator.comparing(TableClaim::isConfirmed)
            .thenComparing(claim -> hasHistory(claim, session))
            .thenComparing(byWrite);
    List<Dispute> disputes = new ArrayList<>();
    for (TableClaim own : claims) {
      others.on(own.published().table()).stream()
          .max(byRight)
          .ifPresent(
              rival ->
                  disputes.add(
                      new Dispute(
                          own,
                          rival,
                          byRight.compare(own, rival) > 0,
                          byWrite.compare(own, rival) > 0)));
    }
    return disputes;
  }

  private static boolean hasHistory(TableClaim claim, Session session) {
    return claim.published().form() == Timing.Form.CURRENT
        && session.exists(claim.published().storage());
  }

  /** Where the name shows the rows of the ledger that loses it, they make way for the owner's. */
  private static void repair(Dispute dispute, Bench bench) {
    Published own = dispute.own.published();
    if (dispute.isKept && !dispute.isLastWriter && hasHistory(dispute.own, bench.session())) {
      ModelTables.showCurrent(bench, own.table());
    } else if (!dispute.isKept
        && dispute.isLastWriter
        && !own.hasPartitions()
        && !dispute.rival.published().hasPartitions()) {
      // The owner does not look again, but builds a table that it finds missing.
      bench.session().drop(own.table());
    }
  }

  private static String target(TableClaim claim) {
    return "the target whose schema is " + claim.places().schema();
  }

  private static String fix(TableClaim rival) {
    return "give one of the two targets a schema_prefix, such as dev_, and run it; or if that target is out of use, drop its schema "
        + rival.places().internalSchema();
  }
}
