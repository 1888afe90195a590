package programs.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static programs.openmpi.Ranks.assertRefused;
import static programs.openmpi.Ranks.contents;
import static programs.openmpi.Ranks.direct;
import static programs.openmpi.Ranks.run;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.junit.jupiter.api.Test;

class MessagesTest {
  @Test
  void everyModeDeliversFromBuffersArraysAndSlices() {
    run(
        2,
        world -> {
          int peer = 1 - world.getRank();
          int[] numbers = IntStream.range(0, 12).toArray();
          IntBuffer out = direct(numbers).position(5);
          IntBuffer in = MPI.newIntBuffer(12);
          Request[] receives =
              IntStream.range(0, 12)
                  .mapToObj(i -> world.iRecv(MPI.slice(in, i), 1, MPI.INT, peer, i))
                  .toArray(Request[]::new);
          world.barrier();
          world.send(out, 1, MPI.INT, peer, 0);
          world.bSend(MPI.slice(numbers, 1), 1, MPI.INT, peer, 1);
          world.sSend(MPI.slice(out, 2).asReadOnlyBuffer(), 1, MPI.INT, peer, 2);
          world.rSend(new int[] {3, -1}, 1, MPI.INT, peer, 3);
          Prequest[] persistent = {
            world.sendInit(MPI.slice(out, 8), 1, MPI.INT, peer, 8),
            world.bSendInit(MPI.slice(out, 9), 1, MPI.INT, peer, 9),
            world.sSendInit(MPI.slice(out, 10), 1, MPI.INT, peer, 10),
            world.rSendInit(MPI.slice(out, 11), 1, MPI.INT, peer, 11)
          };
          Prequest.startAll(persistent);
          Request.waitAll(
              new Request[] {
                world.iSend(MPI.slice(out, 4), 1, MPI.INT, peer, 4),
                world.ibSend(MPI.slice(out, 5), 1, MPI.INT, peer, 5),
                world.isSend(MPI.slice(out, 6), 1, MPI.INT, peer, 6),
                world.irSend(MPI.slice(out, 7), 1, MPI.INT, peer, 7)
              });
          Request.waitAll(persistent);
          Status last = Request.waitAllStatus(receives)[11];
          assertThat(contents(in)).isEqualTo(numbers);
          assertThat(
                  List.of(
                      last.getSource(), last.getTag(), last.getError(), last.getCount(MPI.BYTE)))
              .containsExactly(peer, 11, MPI.SUCCESS, 4);
          assertThat(persistent[0].isNull()).isFalse();
          persistent[0].free();
          assertRefused(MPI.ERR_REQUEST, "freed", persistent[0]::start);
        });
  }

  @Test
  void aSynchronousSendWaitsForItsReceiveAndABufferedOneOfAnySizeDoesNot() {
    run(
        1,
        world -> {
          int[] large = new int[1 << 20];
          large[7] = 7;
          world.bSend(large, large.length, MPI.INT, 0, 1);
          large[7] = 0;
          Request synchronous = world.isSend(new int[1], 1, MPI.INT, 0, 2);
          world.probe(0, 2);
          assertThat(synchronous.test()).isFalse();
          Prequest receive = world.recvInit(direct(0), 1, MPI.INT, 0, 2);
          receive.start();
          synchronous.waitFor();
          world.recv(large, large.length, MPI.INT, 0, 1);
          assertThat(large[7]).isEqualTo(7);
          byte[] attached = new byte[1];
          MPI.attachBuffer(attached);
          assertThat(MPI.detachBuffer()).isSameAs(attached);
        });
  }

  @Test
  void standardSendsStopBeingBufferedPast64MiB() {
    run(
        1,
        world -> {
          byte[] data = new byte[128 << 10];
          int sent = 1;
          for (; world.Isend(data, 0, data.length, MPI.BYTE, 0, 0).test(); sent++) {
            assertThat(sent).isLessThan(512);
          }
          assertThat(sent).isGreaterThan(500);
          for (; sent > 0; sent--) {
            world.recv(new byte[data.length], data.length, MPI.BYTE, 0, 0);
          }
          assertThat(world.Isend(data, 0, data.length, MPI.BYTE, 0, 0).test()).isTrue();
          world.recv(data, data.length, MPI.BYTE, 0, 0);
        });
  }

  @Test
  void aLastMessageToARankThatHasFinishedIsNoError() {
    run(
        2,
        world -> {
          world.barrier();
          if (world.getRank() == 0) {
            assertRefused(MPI.ERR_PROC_ABORTED, "1", () -> world.recv(null, 0, MPI.INT, 1, 0));
            world.send(new int[1], 1, MPI.INT, 1, 0);
          }
        });
  }

  @Test
  void testsChangeOnlyTheRequestsThatTheyReport() {
    run(
        1,
        world -> {
          Request[] requests =
              IntStream.range(0, 5)
                  .mapToObj(tag -> world.iRecv(new int[1], 1, MPI.INT, 0, tag))
                  .toArray(Request[]::new);
          assertThat(Request.testAny(requests)).isEqualTo(MPI.UNDEFINED);
          assertThat(Request.testSome(requests)).isEmpty();
          assertThat(requests[0].getStatus()).isNull();
          world.sSend(new int[1], 1, MPI.INT, 0, 2);
          assertThat(Request.waitAny(requests)).isEqualTo(2);
          world.sSend(new int[1], 1, MPI.INT, 0, 0);
          assertThat(Request.waitSome(requests)).containsExactly(0);
          world.sSend(new int[1], 1, MPI.INT, 0, 4);
          world.barrier();
          assertThat(requests[4].getStatus().getTag()).isEqualTo(4);
          assertThat(Request.testAll(requests)).isFalse();
          assertThat(Request.testAnyStatus(requests).getIndex()).isEqualTo(4);
          requests[1].cancel();
          assertThat(requests[1].waitStatus().isCancelled()).isTrue();
          requests[3].Free();
          assertThat(requests).allMatch(Request::isNull);
          assertThat(Request.testAll(requests)).isTrue();
          assertThat(Request.waitSome(requests)).isNull();
        });
  }

  @Test
  void aMatchedProbeTakesItsMessageAndKeepsItAfterAMistake() {
    run(
        1,
        world -> {
          Message message = new Message();
          assertThat(message.imProbe(0, 0, world)).isNull();
          world.send(new int[] {1, 2}, 2, MPI.INT, 0, 0);
          world.send(new int[] {3}, 1, MPI.INT, 0, 0);
          assertThat(world.probe(0, 0).getCount(MPI.BYTE)).isEqualTo(8);
          assertThat(message.imProbe(0, 0, world).getCount(MPI.INT)).isEqualTo(2);
          assertThat(world.probe(0, 0).getCount(MPI.INT)).isEqualTo(1);
          IntBuffer in = direct(0, 0, 0);
          assertRefused(MPI.ERR_TRUNCATE, "count is 1", () -> message.mRecv(in, 1, MPI.INT));
          assertRefused(MPI.ERR_TYPE, "MPI.FLOAT", () -> message.mRecv(new float[2], 2, MPI.FLOAT));
          message.imRecv(in, 3, MPI.INT).waitFor();
          assertThat(message.isNull()).isTrue();
          message.mProbe(MPI.ANY_SOURCE, MPI.ANY_TAG, world);
          message.mRecv(MPI.slice(in, 2), 1, MPI.INT);
          assertThat(contents(in)).containsExactly(1, 2, 3);
          assertThat(world.iProbe(0, 0)).isNull();
          message.mProbe(MPI.PROC_NULL, 0, world);
          assertThat(message.isNoProc()).isTrue();
        });
  }

  @Test
  void oneEndOfAMessageMayUseRoundhouseItself() {
    run(
        2,
        world -> {
          double[] values = {world.getRank()};
          if (world.getRank() == 0) {
            world.sendRecvReplace(values, 1, MPI.DOUBLE, 1, 0, 1, 0);
            world.allReduce(values, 1, MPI.DOUBLE, MPI.SUM);
          } else {
            Communicator behind = world.communicator();
            behind.send(io.roundhouse.Buffer.of(values), 0, 0).join();
            values[0] =
                behind
                    .allreduce(behind.receive(0, 0).join().doubles()[0] + 10, Reduction.SUM)
                    .join();
          }
          assertThat(values).containsExactly(11);
        });
  }

  @Test
  void aMistakeIsNamedAndHasItsClass() {
    run(
        1,
        world -> {
          IntBuffer two = MPI.slice(direct(0, 0, 0), 1);
          assertRefused(
              MPI.ERR_BUFFER, "count 3 of MPI.INT", () -> world.send(two, 3, MPI.INT, 0, 0));
          assertRefused(
              MPI.ERR_BUFFER,
              "count 3",
              () -> world.send(IntBuffer.wrap(new int[9], 1, 2).slice(), 3, MPI.INT, 0, 0));
          assertRefused(MPI.ERR_COUNT, "-2", () -> world.iRecv(two, -2, MPI.INT, 0, 0));
          assertRefused(MPI.ERR_TYPE, "not String", () -> world.send("text", 1, MPI.CHAR, 0, 0));
          assertRefused(
              MPI.ERR_TYPE, "int[], not long[]", () -> world.send(new long[2], 2, MPI.INT, 0, 0));
          assertRefused(
              MPI.ERR_TRUNCATE,
              "holds 0",
              () -> world.sendRecv(two, 2, MPI.INT, 0, 0, null, 0, MPI.INT, 0, 0));
          assertRefused(MPI.ERR_TYPE, "null", () -> world.send(two, 1, MPI.DATATYPE_NULL, 0, 0));
          assertRefused(
              MPI.ERR_RANK,
              "rank is 1",
              () -> world.sendRecv(two, 1, MPI.INT, 0, 0, two, 1, MPI.INT, 1, 0));
          assertRefused(MPI.ERR_TAG, "-9", () -> world.sendInit(two, 1, MPI.INT, 0, -9));
          assertRefused(MPI.ERR_ARG, "offset 3", () -> MPI.slice(two, 3));
          assertRefused(MPI.ERR_COUNT, "-1", () -> MPI.newIntBuffer(-1));
          assertThat(world.iProbe(0, 0)).isNull();
          assertRefused(
              MPI.ERR_TRUNCATE,
              "holds 1",
              () -> world.sendRecv(two, 2, MPI.INT, 0, 0, new int[1], 1, MPI.INT, 0, 0));
          assertThat(
                  List.of(new MPIException(), new MPIException("a"), new MPIException(new Error())))
              .allMatch(e -> e.getErrorClass() == MPI.ERR_OTHER);
        });
  }

  @Test
  void anInterruptEndsNoCallAndIsKept() {
    run(
        2,
        world -> {
          Thread.currentThread().interrupt();
          var copy = world.dup();
          int[] value = {world.getRank()};
          assertThat(copy.iProbe(MPI.ANY_SOURCE, 1)).isNull();
          copy.sendRecvReplace(value, 1, MPI.INT, 1 - value[0], 0, 1 - value[0], 0);
          assertThat(value).containsExactly(1 - world.getRank());
          assertThat(Thread.interrupted()).isTrue();
        });
  }
}
