package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the kinds that repeat, gather or carry rows do to a profile. */
public final class Reshaping {
  private Reshaping() {}

  /**
   * One row for each element of a collection, in which the parent's columns are copies.
   *
   * @param as the column of a whole element, if the model names one
   * @param grain without the columns that are computed, which may be of an element
   */
  public static Profile exploded(
      Profile parent,
      String model,
      String collection,
      Optional<String> as,
      Optional<String> position,
      List<String> grain) {
    String array = ColumnSets.of(collection);
    Optional<Set<String>> fields = Optional.ofNullable(parent.elements.get(array));
    Set<String> own = new TreeSet<>(fields.orElse(Set.of()));
    boolean isMap = own.equals(Set.of("key", "value"));
    if (as.isPresent() && !isMap) {
      own.clear();
    }
    if (own.isEmpty()) {
      own.add(ColumnSets.of(as.orElse(array)));
    }
    position.map(ColumnSets::of).ifPresent(own::add);
    boolean knowsElements = fields.isPresent() || as.isPresent();
    if (fields.isEmpty()) {
      Stream.of("key", "value").filter(name -> !parent.columns.containsKey(name)).forEach(own::add);
    }
    Set<String> owner =
        ColumnSets.of(grain).stream()
            .filter(
                name -> !own.contains(name) && (knowsElements || parent.columns.containsKey(name)))
            .collect(Collectors.toCollection(TreeSet::new));
    List<Set<String>> unless = new ArrayList<>();
    position.ifPresent(name -> unless.add(Set.of(ColumnSets.of(name))));
    List<NonAdditiveReason> copy =
        List.of(
            new NonAdditiveReason(
                new NonAdditiveReason.Copy(
                    model + " repeats it for every element of " + array, Optional.of(owner), false),
                unless));
    Map<String, Quantity> columns = new LinkedHashMap<>(parent.columns);
    columns.remove(array);
    columns.replaceAll((name, quantity) -> quantity.plus(copy));
    columns.keySet().removeIf(name -> name.startsWith(array + ColumnSets.SLOT));
    Quantity element =
        parent
            .quantity(array)
            .derived()
            .each(barrier -> Optional.of(barrier.unslotted(position.map(ColumnSets::of))));
    Quantity scalar = parent.columns.getOrDefault(array + ColumnSets.SLOT, element);
    own.forEach(
        name ->
            columns.put(name, parent.columns.getOrDefault(array + ColumnSets.SLOT + name, scalar)));
    position.ifPresent(name -> columns.put(ColumnSets.of(name), parent.rows));
    return new Profile(
        columns,
        knowsElements ? parent.other.plus(copy) : element,
        parent.rows,
        parent.claims.stream()
            .filter(claim -> !Set.of(Claim.ANY, array).contains(claim.dimension()))
            .filter(claim -> !claim.entity().equals(array))
            .toList(),
        Optional.empty(),
        parent.elements);
  }

  /** Some columns gathered into an array of rows, or one into an array of its values. */
  public static Profile nested(
      Profile input, String array, List<String> fields, Optional<String> scalar) {
    Set<String> gathered = ColumnSets.of(fields);
    Map<String, Quantity> columns = new LinkedHashMap<>(input.columns);
    columns.keySet().removeAll(gathered);
    columns.put(ColumnSets.of(array), input.rows);
    String element = ColumnSets.of(array) + ColumnSets.SLOT;
    gathered.forEach(field -> columns.put(element + field, input.quantity(field)));
    scalar.ifPresent(name -> columns.put(element, input.quantity(ColumnSets.of(name)).derived()));
    Map<String, Set<String>> elements = new HashMap<>(input.elements);
    elements.put(ColumnSets.of(array), gathered);
    return new Profile(columns, input.other, input.rows, input.claims, Optional.empty(), elements);
  }

  /** These columns are arrays with a slot for each span of time. */
  public static Profile slotted(Profile input, List<String> arrays) {
    Profile slotted = input;
    for (String array : ColumnSets.of(arrays)) {
      slotted =
          slotted.with(
              array, input.quantity(array).each(barrier -> Optional.of(barrier.slotted())));
    }
    return slotted;
  }

  /** Rows that outlive the partition that they came in, as in an entity history. */
  public static Profile carried(Profile input, boolean keepsClaims) {
    return input
        .each(quantity -> quantity.only(barrier -> !barrier.isOfTime()))
        .withKey(Optional.empty())
        .claiming(
            input.claims.stream()
                .filter(claim -> keepsClaims && claim.stay() == Stay.ALWAYS)
                .filter(claim -> !claim.dimension().equals(Claim.ANY))
                .toList());
  }

  /** Each partition states all rows anew; only {@code flows} are of their own partition alone. */
  public static Profile restated(Profile input, String why, List<String> flows) {
    List<NonAdditiveReason> level =
        List.of(
            NonAdditiveReason.acrossTime(
                new NonAdditiveReason.Level(why, Optional.of(Pick.CLOSING), false)));
    Profile restated = input.each(quantity -> quantity.plus(level));
    for (String flow : ColumnSets.of(flows)) {
      restated = restated.with(flow, input.quantity(flow));
    }
    return restated;
  }

  /** The rows of several inputs, which a column may tell apart. No claim holds across them. */
  public static Profile united(List<Profile> branches, Optional<String> branchColumn) {
    Map<String, Quantity> columns = new LinkedHashMap<>();
    for (Profile branch : branches) {
      branch.columns.forEach(
          (name, each) -> columns.merge(name, each.derived(), Arithmetic::either));
    }
    columns.replaceAll(
        (name, quantity) ->
            branches.stream()
                .map(branch -> branch.quantity(name).nature())
                .filter(nature -> branches.size() > 1 && nature instanceof Quantity.Distinct)
                .findFirst()
                .map(
                    nature ->
                        quantity.plus(List.of(overlap((Quantity.Distinct) nature, branchColumn))))
                .orElse(quantity));
    Quantity rows =
        branches.stream().map(each -> each.rows).reduce(Quantity.PLAIN, Arithmetic::either);
    return new Profile(columns, rows, rows, List.of(), Optional.empty(), Map.of());
  }

  private static NonAdditiveReason overlap(Quantity.Distinct count, Optional<String> branchColumn) {
    return new NonAdditiveReason(
        new NonAdditiveReason.Overlap(
            count.entity(), branchColumn.orElse("branch"), Stay.NEVER, Stay.ALWAYS),
        branchColumn.stream().map(name -> Set.of(ColumnSets.of(name))).toList());
  }
}
