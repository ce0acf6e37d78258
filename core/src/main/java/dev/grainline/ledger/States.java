package dev.grainline.ledger;

import dev.grainline.internal.Internal;
import dev.grainline.ledger.internal.Additions;
import dev.grainline.ledger.internal.TableClaim;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Node;
import dev.grainline.model.Ref;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The state of every source and model, in memory. It is safe for threads. */
public final class States {
  private static final String REBUILD = "__rebuild";

  private final Map<Ref, NodeState> byRef;
  private final Map<String, Set<Ref>> byTable = new HashMap<>();
  private final Additions additions = new Additions();
  private volatile Loan loan = Loan.NONE;

  public States(Map<Ref, NodeState> initial) {
    this.byRef = new ConcurrentHashMap<>();
    initial.forEach(this::put);
  }

  /** Under which name a model's replacement is recorded while it is being built. */
  public static Ref rebuildOf(Ref model) {
    return Ref.model(model.name() + REBUILD);
  }

  public static TableName rebuildOf(TableName table) {
    return table.withSuffix(REBUILD);
  }

  /** The model that is recorded under a name, which may be that of its replacement. */
  public static Ref ownerOf(Ref key) {
    return key.isSource() ? key : Ref.model(key.name().replaceFirst(REBUILD + "$", ""));
  }

  public States copy() {
    States copy = new States(byRef);
    copy.loan = loan;
    return copy;
  }

  /** In an environment, takes on what production lends it. */
  public void borrow(Loan lent) {
    loan = lent;
  }

  public Loan loan() {
    return loan;
  }

  /** Whether a source or model is production's, which an environment only reads. */
  public boolean isBorrowed(Ref ref) {
    return loan.states().containsKey(ref);
  }

  /** The partitions of a model that are built here. */
  public Interval span(Node node) {
    return node.timing()
        .span()
        .intersect(Interval.from(loan.floors().getOrDefault(node.ref(), Interval.BEGINNING)));
  }

  public Map<Ref, NodeState> all() {
    return new TreeMap<>(byRef);
  }

  /** The states whose tables have a name, or stand beside the same table as it does. */
  @Internal
  public synchronized Map<Ref, NodeState> claiming(TableName name) {
    Map<Ref, NodeState> found = new TreeMap<>();
    byTable
        .getOrDefault(TableClaim.name(name), Set.of())
        .forEach(ref -> found.put(ref, byRef.get(ref)));
    return found;
  }

  public NodeState get(Ref ref) {
    NodeState state = loan.states().getOrDefault(ref, byRef.get(ref));
    return state == null ? NodeState.unbuilt(ref.name()) : state;
  }

  /** The name that a model had when it was first recorded. */
  public Ref identity(Ref ref) {
    return new Ref(ref.isSource(), get(ref).identity());
  }

  /** Whether a new model cannot be known by its name, and so has to be recorded before any use. */
  @Internal
  public boolean lacksIdentity(Ref ref) {
    return !known(ref).identity().equals(get(ref).identity());
  }

  /** The updates that mark stale whatever was built from these times of an input. */
  public List<Update> changing(Ref input, IntervalSet changed, ZoneId zone) {
    List<Update> updates = new ArrayList<>();
    byRef.forEach(
        (ref, state) -> {
          IntervalSet affected = state.affectedBy(input, changed, zone);
          if (!affected.isEmpty()) {
            updates.add(new Update(ref, current -> current.staleAt(affected)));
          }
        });
    return updates;
  }

  /** What of a model is stale only because rows were added to its inputs. */
  @Internal
  public Additions.Cause additions(Ref reader) {
    return additions.of(reader);
  }

  /** The tables and views that were built from an input. */
  @Internal
  public Map<Ref, NodeState> readersOf(Ref input) {
    Map<Ref, NodeState> readers = new TreeMap<>();
    byRef.forEach(
        (ref, state) -> {
          for (Edge edge : state.published().map(Published::edges).orElse(List.of())) {
            if (edge.input().equals(input)) {
              readers.put(ref, state);
            }
          }
        });
    return readers;
  }

  /** The states that updates lead to; nothing is changed. */
  Map<Ref, NodeState> after(List<Update> updates) {
    return after(updates, (update, before) -> {});
  }

  private synchronized Map<Ref, NodeState> after(
      List<Update> updates, BiConsumer<Update, NodeState> observer) {
    Map<Ref, NodeState> changed = new LinkedHashMap<>();
    for (Update update : updates) {
      if (isBorrowed(update.ref())) {
        // Every write is recorded before it is made, so none gets past this.
        throw new IllegalStateException(update.ref() + " is production's");
      }
      NodeState earlier = changed.get(update.ref());
      NodeState before = earlier == null ? known(update.ref()) : earlier;
      observer.accept(update, before);
      changed.put(update.ref(), update.change().apply(before));
    }
    return changed;
  }

  public synchronized void apply(List<Update> updates) {
    after(updates, additions::note)
        .forEach(
            (ref, state) -> {
              sharingTable(byRef.get(ref)).ifPresent(refs -> refs.remove(ref));
              if (state.identity().isEmpty()) {
                byRef.remove(ref);
              } else {
                put(ref, state);
              }
            });
  }

  private void put(Ref ref, NodeState state) {
    byRef.put(ref, state);
    sharingTable(state).ifPresent(refs -> refs.add(ref));
  }

  private Optional<Set<Ref>> sharingTable(@Nullable NodeState state) {
    return Optional.ofNullable(state)
        .flatMap(NodeState::published)
        .map(
            each ->
                byTable.computeIfAbsent(TableClaim.name(each.table()), name -> new HashSet<>()));
  }

  /** A new model may have the name that a renamed one began with, but not its identity. */
  private NodeState known(Ref ref) {
    NodeState state = byRef.get(ref);
    if (state != null) {
      return state;
    }
    String identity = ref.name();
    while (!ref.isSource() && isTaken(identity)) {
      identity += "_";
    }
    return NodeState.unbuilt(identity);
  }

  private boolean isTaken(String identity) {
    return byRef.entrySet().stream()
        .anyMatch(
            entry -> !entry.getKey().isSource() && entry.getValue().identity().equals(identity));
  }
}
