package dev.grainline.sql.internal.bind;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Digests of what a query computes. If two queries have the same {@link #rows}, they give the same
 * rows for the same inputs; and if two of their columns have the same {@link #column}, those have
 * the same value in each row. That holds only as far as the queries have no {@link Effect}, and
 * leave no ties to the engine.
 *
 * <p>Layout, comments, the names of CTEs, relations and output columns, and any other output column
 * that cannot change the rows, make no difference.
 */
public final class Fingerprints {
  private static final int BYTES = 16;

  private final Binding binding;
  private final Rel root;
  private final MessageDigest digest;
  private final Map<Slot, String> slots = new HashMap<>();
  private final Map<Rel, String> rows = new HashMap<>();

  Fingerprints(Binding binding, List<Rel> nodes, Rel root) {
    this.binding = binding;
    this.root = root;
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
    for (Rel node : nodes) {
      if (node.inputs().size() != 1 || makesColumns(node.op())) {
        addColumns(node);
      }
      rows.put(node, rowsOf(node));
    }
  }

  /** Stands for which rows there are. */
  public String rows() {
    return known(rows.get(root));
  }

  /** Stands for a column's values, and changes whenever {@link #rows} does. */
  public synchronized String column(Output output) {
    return hash(new StringBuilder(rows()).append(known(slots.get(output.slot()))));
  }

  private static boolean makesColumns(Op op) {
    return !(op instanceof Op.Filter
        || op instanceof Op.Sort
        || op instanceof Op.Limit
        || op instanceof Op.Distinct);
  }

  private void addColumns(Rel node) {
    String place = binding.places.get(node);
    boolean isOverRows = node.op() instanceof Op.Aggregate || node.op() instanceof Op.Window;
    for (Slot slot : node.columns()) {
      if (slots.containsKey(slot)) {
        continue;
      }
      if (node.op() instanceof Op.Project
          && slot.value() instanceof Scalar.Ref ref
          && !slot.isRest()) {
        slots.put(slot, known(slots.get(ref.slot())));
        continue;
      }
      StringBuilder text = new StringBuilder();
      word(text, place == null ? "" : place + " " + slot.name());
      word(text, slot.isRest() ? "*" + slot.omissions() : "");
      word(text, isOverRows ? known(rows.get(node.inputs().get(0))) : "");
      write(slot.value(), text);
      slots.put(slot, hash(text));
    }
  }

  private String rowsOf(Rel node) {
    Op op = node.op();
    if (op instanceof Op.Project || op instanceof Op.Window) {
      return known(rows.get(node.inputs().get(0)));
    }
    StringBuilder text = new StringBuilder(binding.grammar.name());
    word(text, describe(op));
    word(text, binding.places.getOrDefault(node, ""));
    node.inputs().forEach(input -> word(text, known(rows.get(input))));
    node.deciders().forEach(decider -> write(decider, text));
    return hash(text);
  }

  private static String describe(Op op) {
    if (op instanceof Op.Scan scan) {
      return (scan.isTag() ? "tag " : "table ") + scan.relation().name();
    } else if (op instanceof Op.Values values) {
      return "values " + values.rows();
    } else if (op instanceof Op.Join join) {
      return "join " + join.kind().name() + " " + join.isAsOf();
    } else if (op instanceof Op.Aggregate aggregate) {
      return "aggregate " + aggregate.sets();
    } else if (op instanceof Op.Sort sort) {
      return "sort " + directions(sort.keys());
    } else if (op instanceof Op.Limit limit) {
      return "limit " + limit.clause();
    } else if (op instanceof Op.SetOperation set) {
      return set.combination().name() + " " + set.isAll();
    } else if (op instanceof Op.Recursive recursive) {
      return "recursive " + recursive.isAll();
    } else if (op instanceof Op.Opaque opaque) {
      return "opaque " + opaque.what();
    }
    return op.getClass().getSimpleName();
  }

  private void write(Scalar value, StringBuilder text) {
    word(text, describe(value));
    text.append('(');
    for (Scalar child : Scalars.children(value)) {
      write(child, text);
    }
    text.append(')');
  }

  private String describe(Scalar value) {
    if (value instanceof Scalar.Ref ref) {
      return "ref " + known(slots.get(ref.slot()));
    } else if (value instanceof Scalar.Unlisted unlisted) {
      return "unlisted " + known(slots.get(unlisted.rest())) + unlisted.name();
    } else if (value instanceof Scalar.Stored stored) {
      return "stored " + stored.column().relation().length() + " " + stored.column();
    } else if (value instanceof Scalar.Literal literal) {
      return literal.kind().name() + " " + literal.text();
    } else if (value instanceof Scalar.Parameter parameter) {
      return "parameter " + parameter.tag();
    } else if (value instanceof Scalar.Call call) {
      return (call.kind() == Scalar.Kind.OPERATOR ? "operator " : "call ") + call.name();
    } else if (value instanceof Scalar.Cast cast) {
      return (cast.isTry() ? "try " : "cast ") + cast.type();
    } else if (value instanceof Scalar.Aggregate call) {
      return String.join(
          " ",
          "aggregate",
          call.name(),
          call.arguments().size() + " " + call.isDistinct() + " " + (call.filter() != null),
          directions(call.order()),
          call.modifiers());
    } else if (value instanceof Scalar.Windowed over) {
      return String.join(
          " ",
          "over",
          describe(over.call()),
          String.valueOf(over.partition().size()),
          directions(over.order()),
          over.frame());
    } else if (value instanceof Scalar.Subquery subquery) {
      StringBuilder text =
          new StringBuilder(
              "subquery " + subquery.form() + " " + known(rows.get(subquery.query())));
      // EXISTS reads no column, unless a set operation or DISTINCT has put it among the rows.
      if (!subquery.form().equals("exists")) {
        subquery.query().columns().forEach(column -> text.append(known(slots.get(column))));
      }
      return text.toString();
    }
    return value.getClass().getSimpleName();
  }

  private static String directions(List<Scalar.SortKey> keys) {
    return keys.stream().map(key -> "by " + key.direction()).toList().toString();
  }

  private static void word(StringBuilder text, String word) {
    text.append(word.length()).append(':').append(word);
  }

  private String hash(StringBuilder text) {
    return HexFormat.of()
        .formatHex(digest.digest(text.toString().getBytes(StandardCharsets.UTF_8)), 0, BYTES);
  }

  private static String known(@Nullable String hash) {
    return Objects.requireNonNull(hash);
  }
}
