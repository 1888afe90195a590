package io.roundhouse.internal.transport.verbs;

/** The layouts of verbs.h on 64-bit Linux. VerbsAbiTest checks each one with a C compiler. */
final class Structs {
  // Members of structs that the library allocates.
  static final Field DEVICE_TRANSPORT = new Field("ibv_device", "transport_type", 20, 4);
  static final Field CONTEXT_POLL_CQ = new Field("ibv_context", "ops.poll_cq", 96, 8);
  static final Field CONTEXT_NOTIFY_CQ = new Field("ibv_context", "ops.req_notify_cq", 104, 8);
  static final Field CONTEXT_POST_SRQ = new Field("ibv_context", "ops.post_srq_recv", 168, 8);
  static final Field CONTEXT_POST_SEND = new Field("ibv_context", "ops.post_send", 208, 8);
  static final Field CONTEXT_POST_RECEIVE = new Field("ibv_context", "ops.post_recv", 216, 8);
  static final Field CONTEXT_ASYNC_FD = new Field("ibv_context", "async_fd", 268, 4);
  static final Field CONTEXT_VECTORS = new Field("ibv_context", "num_comp_vectors", 272, 4);
  static final Field CHANNEL_FD = new Field("ibv_comp_channel", "fd", 8, 4);
  static final Field MR_LKEY = new Field("ibv_mr", "lkey", 36, 4);
  static final Field MR_RKEY = new Field("ibv_mr", "rkey", 40, 4);
  static final Field QP_NUMBER = new Field("ibv_qp", "qp_num", 52, 4);

  static final Struct DEVICE = new Struct("ibv_device_attr", 232);
  static final Field DEVICE_MAX_QP_WR = DEVICE.field("max_qp_wr", 112, 4);
  static final Field DEVICE_MAX_CQE = DEVICE.field("max_cqe", 132, 4);
  static final Field DEVICE_READS_SERVED = DEVICE.field("max_qp_rd_atom", 144, 4);
  static final Field DEVICE_READS_POSTED = DEVICE.field("max_qp_init_rd_atom", 156, 4);
  static final Field DEVICE_MAX_SRQ = DEVICE.field("max_srq", 212, 4);
  static final Field DEVICE_MAX_SRQ_WR = DEVICE.field("max_srq_wr", 216, 4);
  static final Field DEVICE_PORTS = DEVICE.field("phys_port_cnt", 227, 1);

  static final Struct PORT = new Struct("ibv_port_attr", 52);
  static final Field PORT_STATE = PORT.field("state", 0, 4);
  static final Field PORT_MTU = PORT.field("active_mtu", 8, 4);
  static final Field PORT_GIDS = PORT.field("gid_tbl_len", 12, 4);
  static final Field PORT_MAX_MESSAGE = PORT.field("max_msg_sz", 20, 4);
  static final Field PORT_KEYS = PORT.field("pkey_tbl_len", 32, 2);
  static final Field PORT_LID = PORT.field("lid", 34, 2);
  static final Field PORT_WIDTH = PORT.field("active_width", 43, 1);
  static final Field PORT_SPEED = PORT.field("active_speed", 44, 1);
  static final Field PORT_LINK_LAYER = PORT.field("link_layer", 46, 1);
  static final Field PORT_FLAGS = PORT.field("flags", 47, 1);

  static final Struct GID = new Struct("ibv_gid_entry", 32);
  static final Field GID_VALUE = GID.field("gid", 0, 16);
  static final Field GID_TYPE = GID.field("gid_type", 24, 4);
  static final Field GID_INTERFACE = GID.field("ndev_ifindex", 28, 4);

  static final Struct EVENT = new Struct("ibv_async_event", 16);
  static final Field EVENT_PORT = EVENT.field("element.port_num", 0, 4);
  static final Field EVENT_QP = EVENT.field("element.qp", 0, 8);
  static final Field EVENT_CQ = EVENT.field("element.cq", 0, 8);
  static final Field EVENT_SRQ = EVENT.field("element.srq", 0, 8);
  static final Field EVENT_TYPE = EVENT.field("event_type", 8, 4);

  static final Struct WC = new Struct("ibv_wc", 48);
  static final Field WC_ID = WC.field("wr_id", 0, 8);
  static final Field WC_STATUS = WC.field("status", 8, 4);
  static final Field WC_VENDOR_ERROR = WC.field("vendor_err", 16, 4);
  static final Field WC_IMMEDIATE = WC.field("imm_data", 24, 4);
  static final Field WC_QP_NUMBER = WC.field("qp_num", 28, 4);

  static final Struct SRQ_INIT = new Struct("ibv_srq_init_attr", 24);
  static final Field SRQ_INIT_MAX_WR = SRQ_INIT.field("attr.max_wr", 8, 4);
  static final Field SRQ_INIT_MAX_SGE = SRQ_INIT.field("attr.max_sge", 12, 4);

  static final Struct QP_INIT = new Struct("ibv_qp_init_attr", 64);
  static final Field QP_INIT_SEND_CQ = QP_INIT.field("send_cq", 8, 8);
  static final Field QP_INIT_RECEIVE_CQ = QP_INIT.field("recv_cq", 16, 8);
  static final Field QP_INIT_SRQ = QP_INIT.field("srq", 24, 8);
  static final Field QP_INIT_MAX_SEND_WR = QP_INIT.field("cap.max_send_wr", 32, 4);
  static final Field QP_INIT_MAX_RECEIVE_WR = QP_INIT.field("cap.max_recv_wr", 36, 4);
  static final Field QP_INIT_MAX_SEND_SGE = QP_INIT.field("cap.max_send_sge", 40, 4);
  static final Field QP_INIT_MAX_RECEIVE_SGE = QP_INIT.field("cap.max_recv_sge", 44, 4);
  static final Field QP_INIT_MAX_INLINE = QP_INIT.field("cap.max_inline_data", 48, 4);
  static final Field QP_INIT_TYPE = QP_INIT.field("qp_type", 52, 4);

  static final Struct QP_ATTR = new Struct("ibv_qp_attr", 144);
  static final Field QP_ATTR_STATE = QP_ATTR.field("qp_state", 0, 4);
  static final Field QP_ATTR_MTU = QP_ATTR.field("path_mtu", 8, 4);
  static final Field QP_ATTR_RECEIVE_PSN = QP_ATTR.field("rq_psn", 20, 4);
  static final Field QP_ATTR_SEND_PSN = QP_ATTR.field("sq_psn", 24, 4);
  static final Field QP_ATTR_DESTINATION = QP_ATTR.field("dest_qp_num", 28, 4);
  static final Field QP_ATTR_ACCESS = QP_ATTR.field("qp_access_flags", 32, 4);
  static final Field QP_ATTR_DGID = QP_ATTR.field("ah_attr.grh.dgid", 56, 16);
  static final Field QP_ATTR_SGID_INDEX = QP_ATTR.field("ah_attr.grh.sgid_index", 76, 1);
  static final Field QP_ATTR_HOP_LIMIT = QP_ATTR.field("ah_attr.grh.hop_limit", 77, 1);
  static final Field QP_ATTR_TRAFFIC_CLASS = QP_ATTR.field("ah_attr.grh.traffic_class", 78, 1);
  static final Field QP_ATTR_DLID = QP_ATTR.field("ah_attr.dlid", 80, 2);
  static final Field QP_ATTR_SERVICE_LEVEL = QP_ATTR.field("ah_attr.sl", 82, 1);
  static final Field QP_ATTR_IS_GLOBAL = QP_ATTR.field("ah_attr.is_global", 85, 1);
  static final Field QP_ATTR_PATH_PORT = QP_ATTR.field("ah_attr.port_num", 86, 1);
  static final Field QP_ATTR_KEY_INDEX = QP_ATTR.field("pkey_index", 120, 2);
  static final Field QP_ATTR_READS_POSTED = QP_ATTR.field("max_rd_atomic", 126, 1);
  static final Field QP_ATTR_READS_SERVED = QP_ATTR.field("max_dest_rd_atomic", 127, 1);
  static final Field QP_ATTR_RNR_TIMER = QP_ATTR.field("min_rnr_timer", 128, 1);
  static final Field QP_ATTR_PORT = QP_ATTR.field("port_num", 129, 1);
  static final Field QP_ATTR_TIMEOUT = QP_ATTR.field("timeout", 130, 1);
  static final Field QP_ATTR_RETRIES = QP_ATTR.field("retry_cnt", 131, 1);
  static final Field QP_ATTR_RNR_RETRIES = QP_ATTR.field("rnr_retry", 132, 1);

  static final Struct SGE = new Struct("ibv_sge", 16);
  static final Field SGE_ADDRESS = SGE.field("addr", 0, 8);
  static final Field SGE_LENGTH = SGE.field("length", 8, 4);
  static final Field SGE_LKEY = SGE.field("lkey", 12, 4);

  static final Struct SEND = new Struct("ibv_send_wr", 128);
  static final Field SEND_ID = SEND.field("wr_id", 0, 8);
  static final Field SEND_SGES = SEND.field("sg_list", 16, 8);
  static final Field SEND_SGE_COUNT = SEND.field("num_sge", 24, 4);
  static final Field SEND_OPCODE = SEND.field("opcode", 28, 4);
  static final Field SEND_FLAGS = SEND.field("send_flags", 32, 4);
  static final Field SEND_IMMEDIATE = SEND.field("imm_data", 36, 4);
  static final Field SEND_REMOTE_ADDRESS = SEND.field("wr.rdma.remote_addr", 40, 8);
  static final Field SEND_RKEY = SEND.field("wr.rdma.rkey", 48, 4);

  static final Struct RECEIVE = new Struct("ibv_recv_wr", 32);
  static final Field RECEIVE_ID = RECEIVE.field("wr_id", 0, 8);
  static final Field RECEIVE_NEXT = RECEIVE.field("next", 8, 8);
  static final Field RECEIVE_SGES = RECEIVE.field("sg_list", 16, 8);
  static final Field RECEIVE_SGE_COUNT = RECEIVE.field("num_sge", 24, 4);

  private Structs() {}
}
