package dev.grainline.model;

import dev.grainline.config.Schemas;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import java.util.Optional;

/** A {@link Ref} where a YAML file mentions it. */
public record Reference(Ref ref, Location at) {
  public static final Shape<Reference> SHAPE =
      Shapes.scalar(
          "ref.NAME or source.NAME",
          () -> Schemas.matching("^(ref|source)\\."),
          scalar -> Ref.parse(scalar.value()).map(ref -> new Reference(ref, scalar.at())));

  /** Reads a mapping's key, such as those of {@code join} and {@code reads}. */
  public static Optional<Reference> read(Text key, Diagnostics diagnostics) {
    return SHAPE.read(new Yaml.Scalar(key, true), diagnostics);
  }

  @Override
  public String toString() {
    return ref.toString();
  }
}
