package dev.grainline.materialization;

import dev.grainline.check.Check;
import dev.grainline.model.Declared;
import dev.grainline.model.Ref;
import java.util.List;
import java.util.Optional;

/** The rows that a source or a model set aside. To read them is to depend on their owner. */
public record RejectsNode(Declared declared, Timing timing) implements Node {
  public static final String SUFFIX = "__rejects";

  public static RejectsNode of(Node owner) {
    Timing own = owner.timing();
    return new RejectsNode(
        owner.declared(),
        new Timing(
            Timing.Form.TABLE,
            Optional.empty(),
            Optional.empty(),
            own.extent(),
            own.zone(),
            own.isFromTimedData()));
  }

  /** The source or model whose rejects a name stands for, or else the name itself. */
  public static Ref owner(Ref ref) {
    String name = ref.name();
    return name.endsWith(SUFFIX)
        ? new Ref(ref.isSource(), name.substring(0, name.length() - SUFFIX.length()))
        : ref;
  }

  @Override
  public List<Check> checks() {
    return List.of();
  }

  @Override
  public List<Check> lateChecks() {
    return List.of();
  }

  @Override
  public List<Edge> edges() {
    return List.of();
  }

  @Override
  public String kindName() {
    return "rejects";
  }
}
