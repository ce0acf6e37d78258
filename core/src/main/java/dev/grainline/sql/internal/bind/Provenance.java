package dev.grainline.sql.internal.bind;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Traces every slot to the input columns that it is computed from, in one pass. */
final class Provenance {
  private static final BitSet NONE = new BitSet();

  private final Map<InputColumn, Integer> numbers = new HashMap<>();
  private final List<InputColumn> columns = new ArrayList<>();

  /**
   * For each slot, the columns that it is computed from. The sets are shared, and never changed.
   */
  private final BitSet[] origins;

  /** For a slot of many columns, the open inputs of which each has the column of its own name. */
  private final BitSet[] namesakes;

  private final @Nullable InputColumn[] copies;

  Provenance(Binding binding) {
    int count = binding.slots.size();
    origins = new BitSet[count];
    namesakes = new BitSet[count];
    copies = new InputColumn[count];
    Map<Slot, BitSet> fedBack = new HashMap<>();
    boolean isChanged = true;
    while (isChanged) {
      for (Slot slot : binding.slots) {
        trace(slot, fedBack.get(slot));
      }
      isChanged = false;
      for (Map.Entry<Slot, Slot> loop : binding.feedback.entrySet()) {
        BitSet all = new BitSet();
        collect(loop.getValue().ref(), all);
        isChanged |= !all.equals(fedBack.put(loop.getKey(), all));
      }
      binding.spend(isChanged ? count : 0);
    }
  }

  private void trace(Slot slot, @Nullable BitSet fedBack) {
    int id = slot.id();
    copies[id] =
        slot.isRest() && !(slot.value() instanceof Scalar.Stored) && !isRest(slot.value())
            ? null
            : copyOf(slot.value());
    namesakes[id] = NONE;
    if (fedBack != null) {
      origins[id] = fedBack;
    } else if (slot.value() instanceof Scalar.Ref ref && ref.slot().isRest() == slot.isRest()) {
      origins[id] = origins[ref.slot().id()];
      namesakes[id] = namesakes[ref.slot().id()];
    } else {
      origins[id] = new BitSet();
      if (slot.isRest()) {
        namesakes[id] = new BitSet();
        collectByName(slot.value(), origins[id], namesakes[id]);
      } else {
        collect(slot.value(), origins[id]);
      }
    }
  }

  private static boolean isRest(Scalar value) {
    return value instanceof Scalar.Ref ref && ref.slot().isRest();
  }

  private void collectByName(Scalar value, BitSet fixed, BitSet named) {
    if (value instanceof Scalar.Stored stored) {
      named.set(number(stored.column()));
    } else if (value instanceof Scalar.Ref ref) {
      fixed.or(origins[ref.slot().id()]);
      named.or(namesakes[ref.slot().id()]);
    } else if (value instanceof Scalar.Merged || value instanceof Scalar.Either) {
      Scalars.children(value).forEach(child -> collectByName(child, fixed, named));
    } else {
      collect(value, fixed);
    }
  }

  void collect(Scalar value, BitSet into) {
    if (value instanceof Scalar.Ref ref) {
      into.or(origins[ref.slot().id()]);
      into.or(namesakes[ref.slot().id()]);
    } else if (value instanceof Scalar.Stored stored) {
      into.set(number(stored.column()));
    } else if (value instanceof Scalar.Unlisted unlisted) {
      into.or(origins[unlisted.rest().id()]);
      for (InputColumn any : named(namesakes[unlisted.rest().id()])) {
        into.set(number(new InputColumn(any.relation(), unlisted.name())));
      }
    } else {
      if (value instanceof Scalar.Subquery subquery && !subquery.form().equals("exists")) {
        subquery.query().columns().forEach(column -> collect(column.ref(), into));
      }
      for (Scalar child : Scalars.children(value)) {
        collect(child, into);
      }
    }
  }

  @Nullable InputColumn copyOf(Scalar value) {
    if (value instanceof Scalar.Ref ref) {
      return copies[ref.slot().id()];
    } else if (value instanceof Scalar.Stored stored) {
      return stored.column();
    } else if (value instanceof Scalar.Unlisted unlisted) {
      InputColumn any = copies[unlisted.rest().id()];
      return any == null ? null : new InputColumn(any.relation(), unlisted.name());
    } else if (value instanceof Scalar.Merged merged) {
      InputColumn first = copyOf(merged.branches().get(0));
      return first != null
              && merged.branches().stream().allMatch(each -> first.equals(copyOf(each)))
          ? first
          : null;
    }
    return null;
  }

  Set<InputColumn> of(Scalar value) {
    BitSet found = new BitSet();
    collect(value, found);
    return named(found);
  }

  Set<InputColumn> named(BitSet found) {
    Set<InputColumn> named = new LinkedHashSet<>();
    for (int i = found.nextSetBit(0); i >= 0; i = found.nextSetBit(i + 1)) {
      named.add(columns.get(i));
    }
    return Collections.unmodifiableSet(named);
  }

  private int number(InputColumn column) {
    Integer known = numbers.putIfAbsent(column, columns.size());
    if (known != null) {
      return known;
    }
    columns.add(column);
    return columns.size() - 1;
  }
}
