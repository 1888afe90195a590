package io.roundhouse.examples.farm;

import java.io.Serializable;

/** What a worker tells the master. */
record Result(Order.Task task, double metres) implements Serializable {
  static final int TAG = 1;
}
