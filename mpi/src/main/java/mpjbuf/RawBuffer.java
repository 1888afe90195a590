package mpjbuf;

/** Stands for the memory of a {@link Buffer}, which here has its own. */
public interface RawBuffer {}
