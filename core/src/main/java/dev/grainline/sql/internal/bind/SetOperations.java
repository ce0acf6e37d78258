package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Lines up the columns of a set operation's inputs. */
final class SetOperations {
  private final Binding binding;

  SetOperations(Binding binding) {
    this.binding = binding;
  }

  Table combine(Query.SetOperation operation, List<Table> tables, boolean isRecursive) {
    List<Rel> inputs = new ArrayList<>();
    for (Table table : tables) {
      inputs.add(table.rel());
      binding.wholeInputs.addAll(table.shapedBy());
    }
    List<Slot> slots =
        operation.isByName()
            ? byName(inputs, operation.range())
            : byPosition(inputs, operation.range());
    if (isRecursive) {
      slots.forEach(Slot::forgetType);
    }
    Op op =
        isRecursive
            ? new Op.Recursive(operation.isAll())
            : new Op.SetOperation(operation.combination(), operation.isAll());
    return new Table(binding.rel(op, inputs, slots, operation.range()), Set.of());
  }

  private List<Slot> byPosition(List<Rel> inputs, Range range) {
    List<Slot> first = inputs.get(0).columns();
    boolean isFirstComplete = inputs.get(0).isComplete();
    List<List<Scalar>> columns = new ArrayList<>();
    for (Slot column : first) {
      columns.add(new ArrayList<>(List.of(column.ref())));
    }
    for (Rel input : inputs.subList(1, inputs.size())) {
      boolean isAligned = isFirstComplete && input.isComplete();
      if (isAligned && input.columns().size() != first.size()) {
        binding.giveUp("the sides of a set operation differ in how many columns they have", range);
        continue;
      }
      binding.spend(first.size() * (isAligned ? 1 : Math.min(input.columns().size(), 1000)));
      for (int i = 0; i < first.size(); i++) {
        columns
            .get(i)
            .add(
                isAligned
                    ? input.columns().get(i).ref()
                    : Scalars.operator("any column " + i, Scalars.refs(input.columns())));
      }
    }
    List<Slot> slots = new ArrayList<>();
    for (Slot column : first) {
      Scalar value = new Scalar.Merged(columns.get(slots.size()));
      slots.add(binding.slot(column.name(), value, column.range()).rest(column.omissions()));
    }
    return slots;
  }

  private List<Slot> byName(List<Rel> inputs, Range range) {
    Map<String, Slot> names = new LinkedHashMap<>();
    List<Entries> sides = new ArrayList<>();
    List<Scalar> rests = new ArrayList<>();
    for (Rel input : inputs) {
      Entries side = Entries.of(input.columns(), "");
      sides.add(side);
      rests.add(
          side.rests().isEmpty()
              ? Scalars.NULL
              : Scalars.either(new Entries(side.rests()).values()));
      if (side.hasNameless()) {
        binding.giveUp("BY NAME meets a column whose name is not known", range);
      }
      for (Slot column : input.columns()) {
        if (column.name() != null) {
          names.putIfAbsent(Entries.key(column.name()), column);
        }
      }
    }
    Resolver resolver = new Resolver(binding);
    List<Slot> slots = new ArrayList<>();
    binding.leniency++;
    names.forEach(
        (name, column) -> {
          List<Scalar> branches = new ArrayList<>();
          binding.spend(sides.size());
          for (Entries side : sides) {
            branches.add(
                Objects.requireNonNullElse(
                    resolver.in(side, new Name(name, true, range)), Scalars.NULL));
          }
          slots.add(binding.slot(column.name(), new Scalar.Merged(branches), column.range()));
        });
    binding.leniency--;
    if (!inputs.stream().allMatch(Rel::isComplete)) {
      slots.add(binding.rest(new Scalar.Merged(rests), range));
    }
    return slots;
  }
}
