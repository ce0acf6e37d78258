package dev.grainline.aggregate;

/** The least or the greatest value. */
record Extreme(String name, String description, Monoid monoid) implements Foldable {
  static final Extreme MIN = new Extreme("min", "the least value", Monoid.MIN);
  static final Extreme MAX = new Extreme("max", "the greatest value", Monoid.MAX);

  @Override
  public Fold fold(Operand operand) {
    String lift = monoid.merge(operand.value(), operand.type(), operand.dialect());
    return Fold.of(new Fold.Part(name, lift, monoid, operand.type()), "NULL");
  }
}
