package dev.grainline.aggregate;

import static java.util.stream.Collectors.joining;

import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.time.Span;
import java.util.List;

/** The keys of a column that is an aggregate. */
public final class AggregateKeys {
  /** Whether {@code first} and {@code last} see NULL inputs. */
  public enum Nulls {
    IGNORE,
    KEEP
  }

  /** What a distinct count keeps, so that it can be rolled up further. */
  public enum Store {
    SET,
    SKETCH
  }

  public static final String AGG = "agg";
  public static final Key<List<SqlSource>> OF =
      Key.of(
              "of",
              Shapes.listOf(Shapes.SQL),
              "The expression to aggregate; for history, a list of columns.")
          .orElse(List.of());
  public static final Key<SqlSource> WHERE =
      Key.of("where", Shapes.SQL, "Aggregates only the rows for which this is true.");
  public static final Key<Nulls> NULLS =
      Key.of("nulls", Shapes.choice(Nulls.class), "Whether first and last may give a NULL input.")
          .orElse(Nulls.IGNORE);
  public static final Key<Span> WINDOW =
      Key.of(
          "window",
          Shapes.SPAN,
          "This partition and those before it, up to this length. Without it, since start.");
  public static final Key<Store> STORE =
      Key.of(
          "store",
          Shapes.choice(Store.class),
          "What count_distinct keeps so that it can be rolled up further: the exact set, or a HyperLogLog sketch.");

  private AggregateKeys() {}

  /** The key {@code agg}, offering these aggregates. */
  public static <A extends Aggregate> Key<A> agg(List<A> choices) {
    return Key.of(
        AGG,
        Shapes.described(choices, Aggregate::name, Aggregate::description),
        choices.stream()
            .map(choice -> choice.name() + ": " + choice.description())
            .collect(joining("; ", "How the column is aggregated. ", ".")));
  }
}
