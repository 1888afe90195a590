package io.roundhouse.internal.transport.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class InProcessControlPlaneTest {
  private final List<ControlPlane> planes =
      IntStream.range(0, 3).<ControlPlane>mapToObj(InProcessControlPlane::new).toList();
  private final List<String> heard = new ArrayList<>();

  @AfterEach
  void close() {
    planes.forEach(ControlPlane::close);
  }

  private ControlPlane start(int rank) {
    planes
        .get(rank)
        .start(
            planes.stream().map(ControlPlane::address).toList(),
            new ControlPlane.Listener() {
              @Override
              public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
                heard.add(rank + " got " + message[0] + " from " + peer);
              }

              @Override
              public void onLost(int peer, String cause) {
                heard.add(rank + " lost " + peer);
              }
            });
    return planes.get(rank);
  }

  @Test
  void aLateRankGetsAPeersMessagesInOrderAndThenItsLoss() {
    ControlPlane early = start(0);
    start(2);
    early.send(1, new byte[] {7}, List.of());
    early.send(1, new byte[] {8}, List.of());
    early.close();
    early.send(1, new byte[] {9}, List.of());
    start(1);

    assertThat(heard).containsExactly("1 got 7 from 0", "1 got 8 from 0", "1 lost 0");
  }

  @Test
  void aSendToAClosedRankReportsItsLossOnce() {
    planes.get(1).close();
    ControlPlane sender = start(0);
    sender.send(1, new byte[1], List.of());
    sender.send(1, new byte[1], List.of());

    assertThat(heard).containsExactly("0 lost 1");
  }
}
