#include "trace/family_words.h"

#include <stddef.h>

#define ATTENTION_WORDS                                                                          \
    "attention attn fmha* mha mla flashfwd flashbwd flashattn sdpa gqa prefillwithpagedkvcache " \
    "prefillwithraggedkvcache decodewithpagedkvcache mergestates "

#define CONVOLUTION_WORDS                                                                       \
    "conv convolution convolve deconv deconvolution fprop dgrad wgrad winograd* scudnn hcudnn " \
    "igemmfwd igemmbwd igemmwrw implicitgemm im2col* col2im* im2d2col im3d2col vol2col fft2d "  \
    "caskcudnn convtranspose bwdweight depthwise "

#define MATMUL_WORDS                                                                            \
    "*gemm* *gemv* matmul* cijk nvjet mm bmm addmm baddbmm addbmm mv addmv mulmat mul22 mul21 " \
    "mul11 mmq mmvq "                                                                           \
    "wvsplitk "                                                                                 \
    "splitkreduce fusedmoekernel fmoe ckmoe marlin machete "

#define NORMALIZATION_WORDS                                                                    \
    "*softmax* *batchnorm* *layernorm* *rmsnorm* *groupnorm* instancenorm* normalization lrn " \
    "bnfw bnbw "                                                                               \
    "rowwisemoments gammabeta computeinternalgradients fusedparams cucomputegradinput "        \
    "cuapplylayernorm "                                                                        \
    "qknorm lnfwd lnbwd normf32 "

/* clang-format off */
const struct family_rule family_rules[] = {
    /* What only wraps, waits or keeps books, whatever else its name holds. */
    {NO_FAMILY, "evaluatefunction accumulategrad optimizerstep optimizerzerograd dataloader profilerstep launchkernel "
                "graphlaunch synchronize lstmcell attnlstm =lstm =gru =scan nonmaxsuppression linearregressor "
                "stringnormalizer setseed setvalueop isnonzero shallowcopytype resolveneg =setdevice =eventrecord"},
    {FAMILY_COMMUNICATION, "nccl* rccl* hccl* msccl* gloo c10d allreduce allgather reducescatter alltoall "
                           "collectivepermute recordparamcomms crossdevicereduce"},
    {FAMILY_COPY, "memcpy* memset copystart copydone copycpu copygpu copydevice copyhost copybuffer =copy"},
    {FAMILY_INDEXING, "reshapeandcache storecache storekvcache concatandcache kvindices pageindices"},
    {FAMILY_ELEMENTWISE, "rotary* rope mrope"},
    {FAMILY_ATTENTION, ATTENTION_WORDS},
    {FAMILY_CONVOLUTION, CONVOLUTION_WORDS},
    {FAMILY_MATMUL, MATMUL_WORDS "=linear =fc fullyconnected innerproduct dot einsum"},
    {FAMILY_NORMALIZATION, NORMALIZATION_WORDS},
    {FAMILY_LAYOUT, "permute"},
    {FAMILY_REDUCTION, "maxpool maxunpool"},
    {FAMILY_INDEXING, "embedding* gather* scatter* index indices lookuptable =take pick onehot compress maskedselect "
                      "getrows setrows dynamicupdateslice dynamicslice"},
    {FAMILY_REDUCTION, "reduce* reduction *pool *pooling sum mean argmax argmin amax amin =max =min =all =any =var =std "
                       "prod cumsum cumprod scan sort argsort topk nonzero vectornorm =norm biasaddgrad biasgrad "
                       "devicecompact unique histogram lpnorm"},
    {FAMILY_ELEMENTWISE, "andmul splitgelu broadcastadd broadcastmul broadcastsub broadcastdiv broadcastmultiply binbcast constantofshape"},
    {FAMILY_LAYOUT, "transpose* reshape flatten slice crop concat concatenate cat stack cast castlike convert bitcast quant quantize* "
                    "dequant* qparam torowwise rowwisetofloat floattohfp8 hfp8tofloat recat expand expanddims squeeze unsqueeze split splitv chunk unbind tile repeat pad "
                    "padding reorder stick unstick layouttransform transdata nchwtonhwc nhwctonchw swapdimension depthtospace "
                    "spacetodepth todlf16 dlf16to contiguous clone =to tocopy =t view =select narrow asstrided movedim flip "
                    "roll =broadcast cpy copykernel shuffle"},
    {FAMILY_ELEMENTWISE, "elementwise elemwise eltwise pointwise add adds addcmul addcdiv sub subtract rsub mul muls multiply div divide "
                         "neg negate pow sqrt rsqrt square exp exponential log logit sin cos tanh sigmoid logistic *relu *gelu silu swiglu geglu "
                         "elu selu mish softplus hardswish hardtanh activation threshold clamp clip where =eq =ne =lt =le =gt =ge equal "
                         "greater less compare abs minimum maximum logical bitwise =and =or =not =xor mod ceil floor round sign erf "
                         "reciprocal lerp isnan nantonum dropout *fill zero zeros ones zeroslike oneslike uniform =normal bernoulli random "
                         "philox arange =range iota scale scalar axpy bias foreach adam adamw sgd gradientdescent mseloss unary binary optensor"},
    {0},
};

const char generic_kernel_words[] =
    "elementwisekernel multitensorapply eigenmetakernel =kernel =kernel2 =kernel3 devicekernel kentry trampolinekernel enableif";

const char elementwise_kernel_words[] = "elementwisekernel multitensorapply eigenmetakernel";

const struct family_rule family_rules_for_arguments[] = {
    {FAMILY_ATTENTION, ATTENTION_WORDS},
    {FAMILY_CONVOLUTION, CONVOLUTION_WORDS},
    {FAMILY_MATMUL, MATMUL_WORDS},
    {FAMILY_NORMALIZATION, NORMALIZATION_WORDS},
    {FAMILY_INDEXING, "indexkernel indexput indexelementwise scattergather gathernd"},
    {FAMILY_REDUCTION, "tensorreductionop lpnorm scan reduce sort partition"},
    {FAMILY_ELEMENTWISE, "tensorcwisebinaryop tensorcwiseunaryop tensorselectop"},
    {FAMILY_LAYOUT, "copykernel tensorconversionop tensorbroadcastingop tensorshufflingop tensorslicingop tensorpaddingop flipkernel floattohfp8 hfp8tofloat"},
    {0},
};

const char misleading_word[] = "fbgemm";

const char triton_normalization_words[] = NORMALIZATION_WORDS "rsqrt";
/* clang-format on */
