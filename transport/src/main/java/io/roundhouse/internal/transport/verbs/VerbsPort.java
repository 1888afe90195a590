package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.config.RailFilter;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.Sleeper;
import io.roundhouse.internal.transport.SlotPool;
import io.roundhouse.internal.transport.TransportException;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.ToIntFunction;
import org.agrona.collections.Int2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** One port of an adapter: its staging pools, the queues that its links share, and the links. */
final class VerbsPort implements Port {
  private static final int DEFERRED_PER_POLL = 32;

  /** More would only cost the adapter memory for each queue pair. */
  private static final int MOST_READS = 16;

  /** So many links share a completion queue, so that its memory follows the links in use. */
  static final int LINKS_OF_A_QUEUE = 128;

  private final Domain domain;
  private final int number;
  private final PortOptions options;
  private final PortAddress address;
  private final QueueSizes sizes;
  private final Completions completions;
  private final ReceiveQueue.Batch receiveBatch;

  /** Null where each link has its own. */
  private final @Nullable ReceiveQueue receives;

  private final int reads;
  private final LockedMemory.PortEntry lockedMemory;
  private final WorkRequest request;
  private final SlotPool sendSlots;
  private final int sendKey;
  private final SlotPool receiveSlots;
  private final int receiveKey;
  private final Endpoint.Target slotTarget;
  private final Int2ObjectHashMap<VerbsLink> linksByQueuePair = new Int2ObjectHashMap<>();
  private final BitSet linkedPeers = new BitSet();

  /** What came to light outside a poll. It is reported before anything newer. */
  private final Queue<ToIntFunction<PortListener>> deferred = new ArrayDeque<>();

  private PortInfo info;
  private volatile boolean infoIsStale;

  VerbsPort(Domain domain, int number, MemoryBudget budget, NativeObjects owner) {
    this.domain = domain;
    this.number = number;
    options = budget.options();
    info = query();
    address = new PortAddress(VerbsTransport.NAME, info.name(), info.network(), false, true);
    Context.Limits limits = domain.context().limits();
    sizes =
        QueueSizes.fit(
            info.device(),
            limits,
            Math.min(options.ranks(), LINKS_OF_A_QUEUE),
            options.settings().verbs().sharedReceiveQueue());
    sizes.checkPiecesFit(info.name(), options, info.maxMessageBytes());
    reads = Math.min(MOST_READS, limits.reads());
    lockedMemory = LockedMemory.PROCESS.admitPort(info.name(), budget, owner);
    int slots = lockedMemory.slots();
    long poolBytes = (long) slots * options.slotBytes();
    Domain.Region source = domain.registerSource(poolBytes, owner);
    sendSlots = new SlotPool(source.memory(), options.slotBytes());
    sendKey = source.localKey();
    Domain.Region target = domain.registerTarget(poolBytes, owner);
    receiveSlots = new SlotPool(target.memory(), options.slotBytes());
    receiveKey = target.localKey();
    slotTarget =
        new Endpoint.Target(
            target.memory().address(), target.remoteKey(), options.slotBytes(), slots);
    completions =
        new Completions(domain, sizes.completions(), LINKS_OF_A_QUEUE, options.rank(), owner);
    receiveBatch = ReceiveQueue.Batch.of(domain, target);
    receives =
        sizes.shared() ? ReceiveQueue.shared(domain, receiveBatch, sizes.receives(), owner) : null;
    request = new WorkRequest(domain);
    owner.onClose(() -> links().forEach(VerbsLink::closeAtOnce));
  }

  private PortInfo query() {
    PortInfo found =
        domain.context().port(number).preferring(RailFilter.of(options.settings().rails())::names);
    if (found.problem().isPresent()) {
      throw new TransportException(found.problem().get().toString());
    }
    // A partition that is missing should stop the start, and not each link.
    var _ = found.partitionIndex(options.settings().verbs().partitionKey());
    return found;
  }

  @Override
  public PortAddress address() {
    return address;
  }

  @Override
  public Link createLink(int peer, long epoch) {
    if (linkedPeers.get(Objects.checkIndex(peer, options.ranks()))) {
      throw new IllegalStateException("a link to rank " + peer + " is already open");
    }
    NativeObjects resources = new NativeObjects();
    try {
      VerbsLink link = new VerbsLink(this, peer, epoch, currentInfo(), resources);
      linksByQueuePair.put(link.queuePair().number(), link);
      lockedMemory.addLink(resources);
      linkedPeers.set(peer);

      return link;
    } catch (VerbsException e) {
      resources.close();
      throw MemoryLockLimit.explain(
          "cannot create a link to rank " + peer + " on " + address.name(), e, options);
    }
  }

  void onClosed(int peer) {
    linkedPeers.clear(peer);
  }

  private PortInfo currentInfo() {
    if (infoIsStale) {
      infoIsStale = false;
      try {
        info = query();
      } catch (RuntimeException stillUnusable) {
        infoIsStale = true;
        throw stillUnusable;
      }
    }
    return info;
  }

  /** Makes the next link ask for the port's addresses again. Any thread may call this. */
  void invalidateInfo() {
    infoIsStale = true;
  }

  /**
   * The queue is emptied on both sides of the destruction. Before, because mlx5 would drop the
   * queue pair's completions, and the receives that they used would never be replaced. After,
   * because other providers leave them, and the next queue pair may get the same number.
   */
  QueuePair createQueuePair(NativeObjects owner) {
    QueuePair queuePair =
        QueuePair.create(domain, completions.queueForLink(owner), receives, sizes);
    owner.onClose(() -> linksByQueuePair.remove(queuePair.number()));
    owner.onClose(this::deferCompletions);
    owner.own(queuePair.address(), Verbs.IBV_DESTROY_QP);
    owner.onClose(this::deferCompletions);
    return queuePair;
  }

  /** Empties the queues. That loop ends, because nothing is posted or replaced meanwhile. */
  private void deferCompletions() {
    for (int count = completions.poll(); count > 0; count = completions.poll()) {
      for (int index = 0; index < count; index++) {
        VerbsLink link = linksByQueuePair.get(completions.queuePair(index));
        long id = completions.id(index);
        int status = completions.status(index);
        int vendorError = completions.vendorError(index);
        int immediate = completions.immediate(index);
        defer(listener -> deliver(link, id, status, vendorError, immediate, listener));
      }
    }
  }

  /** Has the next poll make a report, which returns how many events it gave the listener. */
  void defer(ToIntFunction<PortListener> report) {
    deferred.add(report);
  }

  @Override
  public int poll(PortListener listener) {
    try {
      int count = deferred.isEmpty() ? pollCompletions(listener) : pollDeferred(listener);
      if (receives != null) {
        receives.refill();
      }
      return count;
    } catch (VerbsException e) {
      failLinks(e);
      return pollDeferred(listener);
    }
  }

  private int pollCompletions(PortListener listener) {
    int count = completions.poll();
    int things = 0;
    for (int index = 0; index < count; index++) {
      things +=
          deliver(
              linksByQueuePair.get(completions.queuePair(index)),
              completions.id(index),
              completions.status(index),
              completions.vendorError(index),
              completions.immediate(index),
              listener);
    }
    return things;
  }

  private int pollDeferred(PortListener listener) {
    int count = Math.min(deferred.size(), DEFERRED_PER_POLL);
    int things = 0;
    for (int index = 0; index < count; index++) {
      things += deferred.remove().applyAsInt(listener);
    }
    return things;
  }

  private int deliver(
      @Nullable VerbsLink link,
      long id,
      int status,
      int vendorError,
      int immediate,
      PortListener listener) {
    if (id == ReceiveQueue.REQUEST_ID && receives != null) {
      receives.consumed();
    }
    return link == null ? 1 : link.onCompletion(id, status, vendorError, immediate, listener);
  }

  /** A shared queue that fails takes all links with it. */
  private void failLinks(VerbsException failure) {
    links().forEach(link -> link.failLater(address.name() + ": " + failure.getMessage()));
  }

  private List<VerbsLink> links() {
    return List.copyOf(linksByQueuePair.values());
  }

  @Override
  public void wakeWith(Sleeper sleeper) {
    sleeper.watch(completions.descriptor());
  }

  @Override
  public void arm() {
    try {
      completions.arm();
    } catch (VerbsException e) {
      failLinks(e);
    }
  }

  @Override
  public void disarm() {
    completions.clearEvents();
  }

  @Override
  public SlotPool receiveSlots() {
    return receiveSlots;
  }

  /** Whether the completion or receive queue at this address is this port's. */
  boolean ownsQueue(long queue) {
    return completions.includes(queue) || (receives != null && queue == receives.address());
  }

  /** Fills a connected queue pair's own receive queue, if it has one. */
  @Nullable ReceiveQueue ownReceives(QueuePair queuePair) {
    return sizes.shared() ? null : ReceiveQueue.of(queuePair, receiveBatch, sizes.receives());
  }

  int number() {
    return number;
  }

  Domain domain() {
    return domain;
  }

  PortOptions options() {
    return options;
  }

  QueueSizes sizes() {
    return sizes;
  }

  int reads() {
    return reads;
  }

  int receiveKey() {
    return receiveKey;
  }

  WorkRequest request() {
    return request;
  }

  SlotPool sendSlots() {
    return sendSlots;
  }

  int sendKey() {
    return sendKey;
  }

  Endpoint.Target slotTarget() {
    return slotTarget;
  }
}
