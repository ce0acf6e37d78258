package dev.grainline.aggregate;

/** The least or the greatest value. */
record MinOrMax(String name, String description, Monoid monoid) implements Foldable {
  static final MinOrMax MIN = new MinOrMax("min", "the least value", Monoid.MIN);
  static final MinOrMax MAX = new MinOrMax("max", "the greatest value", Monoid.MAX);

  @Override
  public Fold fold(Operand operand) {
    String lift = monoid.merge(operand.value(), operand.type(), operand.dialect());
    return Fold.of(new Fold.Part(name, lift, monoid, operand.stored()), "NULL");
  }
}
